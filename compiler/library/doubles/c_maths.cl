#include "compiler/library/builtins/c_maths.cl"

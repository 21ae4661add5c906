#include "compiler/library/builtins/half.cl"

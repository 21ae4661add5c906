#include "compiler/library/builtins/math_vectors.cl"

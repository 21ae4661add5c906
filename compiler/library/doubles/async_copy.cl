#include "compiler/library/builtins/async_copy.cl"

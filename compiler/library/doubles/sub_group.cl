#include "compiler/library/builtins/sub_group.cl"

#include "compiler/library/builtins/work_group.cl"

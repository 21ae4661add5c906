/* The work-item functions and fences that follow from those in opencl/WorkItems.cpp. */
#include "compiler/library/groups.h"
#include "hw/abi/binary.h"

BUILTIN INLINE size_t get_enqueued_local_size(uint dimension) {
    uint fields = dimension < 3 ? __heddle_shortfalls() >> HD_SHORTFALL_BITS * dimension : 0;
    return get_local_size(dimension) + fields % (1 << HD_SHORTFALL_BITS);
}

BUILTIN INLINE size_t get_local_linear_id(void) {
    return (get_local_id(2) * get_local_size(1) + get_local_id(1)) * get_local_size(0) +
           get_local_id(0);
}

static INLINE size_t position(uint dimension) {
    return get_global_id(dimension) - get_global_offset(dimension);
}

BUILTIN INLINE size_t get_global_linear_id(void) {
    return (position(2) * get_global_size(1) + position(1)) * get_global_size(0) + position(0);
}

BUILTIN void work_group_barrier(cl_mem_fence_flags flags) {
    barrier(flags);
}

BUILTIN void work_group_barrier(cl_mem_fence_flags flags, memory_scope scope) {
    (void)scope;
    barrier(flags);
}

BUILTIN void read_mem_fence(cl_mem_fence_flags flags) {
    mem_fence(flags);
}

BUILTIN void write_mem_fence(cl_mem_fence_flags flags) {
    mem_fence(flags);
}

/* The work-group functions. They share one array, so each ends with a barrier. The order of a sum
 * depends only on the group's size, so every core gives the same bits. */
#include "compiler/library/groups.h"

#define SCRATCH(type) ((local type *)__heddle_group_scratch(sizeof(type)))

/* Waits for what was stored, reads `value`, and waits for the others to have read. */
#define SHARED(value)                                                                              \
    ({                                                                                             \
        barrier(CLK_LOCAL_MEM_FENCE);                                                              \
        __auto_type read = value;                                                                  \
        barrier(CLK_LOCAL_MEM_FENCE);                                                              \
        read;                                                                                      \
    })

#define BROADCASTS(type)                                                                           \
    BUILTIN INLINE type work_group_broadcast(type value, size_t x, size_t y, size_t z) {           \
        if (get_local_id(0) == x && get_local_id(1) == y && get_local_id(2) == z)                  \
            *SCRATCH(type) = value;                                                                \
        return SHARED(*SCRATCH(type));                                                             \
    }                                                                                              \
    BUILTIN INLINE type work_group_broadcast(type value, size_t x, size_t y) {                     \
        return work_group_broadcast(value, x, y, 0);                                               \
    }                                                                                              \
    BUILTIN INLINE type work_group_broadcast(type value, size_t x) {                               \
        return work_group_broadcast(value, x, 0, 0);                                               \
    }
EACH_REDUCED_TYPE(BROADCASTS)

#define REDUCTION(type, operation, identity)                                                       \
    BUILTIN INLINE type work_group_reduce_##operation(type value) {                                \
        uint id = get_local_linear_id();                                                           \
        SCRATCH(type)[id] = value;                                                                 \
        for (uint count = group_size(), kept; count > 1; count = kept) {                           \
            kept = (count + 1) / 2;                                                                \
            barrier(CLK_LOCAL_MEM_FENCE);                                                          \
            if (id + kept < count)                                                                 \
                SCRATCH(type)[id] = value = COMBINE_##operation(value, SCRATCH(type)[id + kept]);  \
        }                                                                                          \
        return SHARED(*SCRATCH(type));                                                             \
    }                                                                                              \
    BUILTIN INLINE type work_group_scan_inclusive_##operation(type value) {                        \
        for (uint id = get_local_linear_id(), step = 1; step < group_size(); step *= 2) {          \
            SCRATCH(type)[id] = value;                                                             \
            value = SHARED(id < step ? value : COMBINE_##operation(value, SCRATCH(type)[id - step])); \
        }                                                                                          \
        return value;                                                                              \
    }                                                                                              \
    BUILTIN INLINE type work_group_scan_exclusive_##operation(type value) {                        \
        uint id = get_local_linear_id();                                                           \
        SCRATCH(type)[id] = work_group_scan_inclusive_##operation(value);                          \
        return SHARED(id ? SCRATCH(type)[id - 1] : (type)identity);                                \
    }
EACH_REDUCTION(REDUCTION)

#ifndef cl_khr_fp64
BUILTIN INLINE int work_group_all(int predicate) {
    return work_group_reduce_min(predicate != 0);
}

BUILTIN INLINE int work_group_any(int predicate) {
    return work_group_reduce_max(predicate != 0);
}
#endif

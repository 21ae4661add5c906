/* Copies of three-element vectors, which libclc lacks. They take the room of four. */
#include "compiler/library/overloads.h"

#define COPIES(type, to, from)                                                                     \
    BUILTIN event_t async_work_group_copy(to type##3 * destination, const from type##3 * source,   \
                                          size_t count, event_t event) {                           \
        return async_work_group_strided_copy(destination, source, count, 1, event);                \
    }                                                                                              \
    BUILTIN event_t async_work_group_strided_copy(to type##3 * destination,                        \
                                                  const from type##3 * source, size_t count,       \
                                                  size_t stride, event_t event) {                  \
        return async_work_group_strided_copy((to type##4 *)destination,                            \
                                             (const from type##4 *)source, count, stride, event);  \
    }
#define FOR_EACH_TYPE(type, unused)                                                                \
    COPIES(type, local, global)                                                                    \
    COPIES(type, global, local)                                                                    \
    BUILTIN void prefetch(const global type##3 * source, size_t count) {                           \
        prefetch((const global type##4 *)source, count);                                           \
    }
#ifdef cl_khr_fp64
FOR_EACH_TYPE(double, )
#else
EACH_TYPE(FOR_EACH_TYPE, )
#endif

/* The atomics of OpenCL C 3.0. The machine is sequentially consistent, whatever is asked for. */
#include "compiler/library/overloads.h"

#define ORDER __ATOMIC_SEQ_CST
#define UNUSED __attribute__((unused))
#define ORDER_AND_SCOPE UNUSED memory_order order, UNUSED memory_scope scope
#define WORD(space, object) ((volatile space uint *)object)

#define COMPARE_EXCHANGE(name, type, space, expected_space)                                        \
    BUILTIN bool name(volatile space atomic_##type *object, expected_space type *expected,         \
                      type desired, UNUSED memory_order success, ORDER_AND_SCOPE) {                \
        uint wanted = as_uint(*expected);                                                          \
        uint found = __sync_val_compare_and_swap(WORD(space, object), wanted, as_uint(desired));   \
        if (found != wanted)                                                                       \
            *expected = as_##type(found);                                                          \
        return found == wanted;                                                                    \
    }
#define COMPARE_EXCHANGES(...)                                                                     \
    COMPARE_EXCHANGE(__VA_ARGS__, private)                                                         \
    COMPARE_EXCHANGE(__VA_ARGS__, global) COMPARE_EXCHANGE(__VA_ARGS__, local)

#define ACCESSES(type, space)                                                                      \
    BUILTIN void atomic_init(volatile space atomic_##type *object, type value) {                   \
        *WORD(space, object) = as_uint(value);                                                     \
    }                                                                                              \
    BUILTIN void atomic_store_explicit(volatile space atomic_##type *object, type value,           \
                                       ORDER_AND_SCOPE) {                                          \
        __atomic_store_n(WORD(space, object), as_uint(value), ORDER);                              \
    }                                                                                              \
    BUILTIN type atomic_load_explicit(volatile space atomic_##type *object, ORDER_AND_SCOPE) {     \
        return as_##type(__atomic_load_n(WORD(space, object), ORDER));                             \
    }                                                                                              \
    BUILTIN type atomic_exchange_explicit(volatile space atomic_##type *object, type value,        \
                                          ORDER_AND_SCOPE) {                                       \
        return as_##type(__atomic_exchange_n(WORD(space, object), as_uint(value), ORDER));         \
    }                                                                                              \
    COMPARE_EXCHANGES(atomic_compare_exchange_strong_explicit, type, space)                        \
    COMPARE_EXCHANGES(atomic_compare_exchange_weak_explicit, type, space)

#define FETCH(operation, type, space)                                                              \
    BUILTIN type atomic_fetch_##operation##_explicit(volatile space atomic_##type *object,         \
                                                     type operand, ORDER_AND_SCOPE) {              \
        return __atomic_fetch_##operation((volatile space type *)object, operand, ORDER);          \
    }
#define FETCHES(...)                                                                               \
    FETCH(add, __VA_ARGS__) FETCH(sub, __VA_ARGS__) FETCH(and, __VA_ARGS__) FETCH(or, __VA_ARGS__) \
    FETCH(xor, __VA_ARGS__) FETCH(min, __VA_ARGS__) FETCH(max, __VA_ARGS__)

#define ATOMICS(space)                                                                             \
    ACCESSES(int, space) ACCESSES(uint, space) ACCESSES(float, space)                              \
    FETCHES(int, space) FETCHES(uint, space)                                                       \
    BUILTIN bool atomic_flag_test_and_set_explicit(volatile space atomic_flag *flag,               \
                                                   ORDER_AND_SCOPE) {                              \
        return __atomic_exchange_n(WORD(space, flag), 1, ORDER);                                   \
    }                                                                                              \
    BUILTIN void atomic_flag_clear_explicit(volatile space atomic_flag *flag, ORDER_AND_SCOPE) {   \
        __atomic_store_n(WORD(space, flag), 0, ORDER);                                             \
    }
ATOMICS(global)
ATOMICS(local)

BUILTIN void atomic_work_item_fence(cl_mem_fence_flags flags, ORDER_AND_SCOPE) {
    mem_fence(flags);
}

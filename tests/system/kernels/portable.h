/* Lets one text be both OpenCL C and C, so that the host's compiler gives the expected results.
 *
 * ITEM_FUNCTION(name) heads a function of a work-item's global `id`, its word `x` of the buffer and
 * the argument `n`. On the device it also makes the kernel that replaces each word by the result.
 */
#ifndef HEDDLE_TESTS_KERNELS_PORTABLE_H
#define HEDDLE_TESTS_KERNELS_PORTABLE_H

#define NOINLINE __attribute__((noinline))
#define ITEM_PARAMETERS                                                                            \
    uint id __attribute__((unused)), uint x __attribute__((unused)), uint n __attribute__((unused))

#ifdef __OPENCL_VERSION__

#define ITEM_FUNCTION(name)                                                                        \
    static uint name##_item(ITEM_PARAMETERS);                                                      \
    kernel void name(global uint *data, uint n) {                                                  \
        uint id = get_global_id(0);                                                                \
        data[id] = name##_item(id, data[id], n);                                                   \
    }                                                                                              \
    static uint name##_item(ITEM_PARAMETERS)

#else

#include "tests/system/kernels/fixture.h"

#include <sys/types.h> /* ushort and uint */

typedef uint8_t uchar;
#define ulong uint64_t

#define ITEM_FUNCTION(name) static uint name##_item(ITEM_PARAMETERS)

/* Runs an ITEM_FUNCTION as a case. */
#define TEST_ITEMS(f, name, range, n)                                                              \
    (begin_case(f, #name) ? check_item_function(f, #name, range, n, name##_item) : (void)0)

void check_item_function(const struct fixture *f, const char *name, struct range range, uint32_t n,
                         uint (*function)(uint id, uint x, uint n));

#endif
#endif

/* What the kernel tests share. A topic is <name>.c, with its kernels in <name>.cl. */
#ifndef HEDDLE_TESTS_KERNELS_FIXTURE_H
#define HEDDLE_TESTS_KERNELS_FIXTURE_H

#include "tests/support/gpu.h"

#include <stdlib.h>

/* Runs a function as a case, named after it and the build options. */
#define TEST(f, function) (begin_case(f, #function) ? function(f) : (void)0)

struct fixture {
    struct gpu gpu;
    cl_program program;
    bool optimised;
    size_t lanes;
    size_t group;  /* The largest group. */
    size_t ragged; /* A group of two warps and a bit, or the largest if that is smaller. */
};

#define TOPICS(X)                                                                                  \
    X(arguments)                                                                                   \
    X(printing)                                                                                    \
    X(structs)                                                                                     \
    X(ids)                                                                                         \
    X(local_memory)                                                                                \
    X(control)                                                                                     \
    X(waiting)                                                                                     \
    X(atomics)                                                                                     \
    X(global_memory)                                                                               \
    X(capacity)                                                                                    \
    X(bytes)                                                                                       \
    X(floats)                                                                                      \
    X(timing)                                                                                      \
    X(faults)

#define DECLARE_TOPIC(name) void test_##name(const struct fixture *f);
TOPICS(DECLARE_TOPIC)

static inline bool begin_case(const struct fixture *f, const char *name) {
    return check_case("%s%s", name, f->optimised ? "" : " (-cl-opt-disable)");
}

static inline struct range groups_of(size_t size, size_t groups) {
    return (struct range){.global = {size * groups}, .local = {size}};
}

/* The same words on every call. The caller frees them. */
uint32_t *random_words(size_t count);

/* Runs a kernel whose first argument is a buffer that it changes in place, and releases it. The
 * other arguments are already set. Returns the cycles. */
uint64_t run_in_place(const struct fixture *f, cl_kernel kernel, struct range range, void *data,
                      size_t size);

/* The same for `kernel void name(global T *data, uint n)`. */
uint64_t run_kernel(const struct fixture *f, const char *name, struct range range, void *data,
                    size_t size, uint32_t n);

/* Checks such a kernel against `model`, which does the work of all its work-items on the host. Both
 * start from `words` random words. */
void check_against(const struct fixture *f, const char *name, struct range range, size_t words,
                   uint32_t n, void (*model)(uint32_t *data, struct range range, uint32_t n));

#endif

/* What the runtime's tests share: one open device, and short forms of calls that must succeed. */
#ifndef HEDDLE_TESTS_HOST_FIXTURE_H
#define HEDDLE_TESTS_HOST_FIXTURE_H

#include "host/base/opencl.h"
#include "tests/support/capture.h"
#include "tests/support/gpu.h"

#include <stdlib.h>
#include <string.h>

extern struct gpu gpu;

/* Where a call that creates something puts its code. */
extern _Thread_local cl_int created;

/* Evaluates a call that ends in `&created`, which must succeed. */
#define CREATE(call)                                                                               \
    __extension__({                                                                                \
        __auto_type result_ = call;                                                                \
        gpu_require(__FILE__, __LINE__, #call, created);                                           \
        result_;                                                                                   \
    })

/* Checks that such a call fails with `code`. */
#define CHECK_REFUSED(call, code)                                                                  \
    (created = CL_SUCCESS, CHECK(!(call)), check_equal(__FILE__, __LINE__, #call, created, code))

/* The answer of a clGet...Info function, whose parameters up to the name follow. */
#define INFO(type, function, ...)                                                                  \
    __extension__({                                                                                \
        type answer_;                                                                              \
        size_t size_;                                                                              \
        REQUIRE_CL(function(__VA_ARGS__, sizeof(type), (void *)&answer_, &size_));                 \
        REQUIRE(size_ == sizeof(type), "%s has %zu bytes", #__VA_ARGS__, size_);                   \
        answer_;                                                                                   \
    })

#define SIZES(...) ((const size_t[3]){__VA_ARGS__})

/* The end of a clEnqueue call. */
#define NO_EVENTS 0, NULL, NULL

/* `add(global uint *data, uint amount)` adds the amount to each work-item's element. */
extern const char add_source[];

/* The only kernel of a source. Releasing it releases its program. */
cl_kernel build_kernel(const char *source, const char *options);
cl_program source_program(const char *source);

/* Enqueues `add` without waiting. */
void enqueue_add(cl_command_queue queue, cl_kernel add, cl_mem buffer, size_t count,
                 cl_uint amount);

cl_event user_event(void);
cl_command_queue new_queue(void);

/* `gate` may be NULL. */
cl_event marker_after(cl_command_queue queue, cl_event gate);

cl_uint first_word(cl_mem buffer);
cl_int status_of(cl_event event);

/* A new folder, which is removed when the program ends. */
const char *scratch_folder(void);

#endif

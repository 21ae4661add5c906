/* What all API objects share: the dispatch table, validity, reference counts, errors and queries.
 */
#ifndef HEDDLE_API_OBJECT_H
#define HEDDLE_API_OBJECT_H

#include "host/base/error.h"
#include "host/base/numbers.h"

#include "host/base/opencl.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

enum hd_kind {
    HD_PLATFORM,
    HD_DEVICE,
    HD_CONTEXT,
    HD_QUEUE,
    HD_MEMORY,
    HD_SAMPLER,
    HD_PROGRAM,
    HD_KERNEL,
    HD_EVENT,
};

struct hd_object {
    const cl_icd_dispatch *dispatch; /* The loader wants this first. */
    enum hd_kind kind;
    uint64_t id;            /* Tells an object from a later one at the same address */
    atomic_uint references; /* The application's */
    atomic_uint holds;      /* Those, and the ones of other objects and of commands */
    cl_context context;     /* Held; NULL for a platform, device or context */
    void (*destroy)(void *object);
    _Atomic(struct hd_destructor *) destructors;
};

extern const cl_icd_dispatch hd_dispatch;

/* A zeroed object with one reference, or NULL. `destroy` frees its parts, and may be NULL. */
void *hd_create(size_t size, enum hd_kind kind, cl_context context, void (*destroy)(void *));

/* Safe on any pointer: it is looked up, not followed. */
bool hd_is(const void *handle, enum hd_kind kind);
cl_int hd_check(const void *handle, enum hd_kind kind);

/* As hd_check, and the object must belong to `context`. */
cl_int hd_check_in(const void *handle, enum hd_kind kind, cl_context context);

/* The runtime's own references. Both accept NULL. Dropping may call the application. */
void *hd_hold(void *object);
void hd_drop(void *object);
bool hd_hold_if_alive(void *handle, uint64_t id);

cl_int hd_retain(void *handle, enum hd_kind kind);
cl_int hd_release(void *handle, enum hd_kind kind);

/* Destructors run newest first, before the object goes. */
union hd_destructor_function {
    void(CL_CALLBACK *context)(cl_context, void *);
    void(CL_CALLBACK *memory)(cl_mem, void *);
};
cl_int hd_add_destructor(void *handle, enum hd_kind kind, union hd_destructor_function function,
                         void *user_data);

/* Evaluates to `code`, and explains it on stderr when HEDDLE_CHECK is on. */
#define HD_FAIL(code, ...) (hd_explain(#code, __VA_ARGS__), code)
#define HD_OUT_OF_MEMORY HD_FAIL(CL_OUT_OF_HOST_MEMORY, "the host is out of memory")
HD_PRINTF(2) void hd_explain(const char *code, const char *format, ...);

/* Ends a call that creates something: sets the code, and returns `result` only on success. */
static inline void *hd_result(void *result, cl_int status, cl_int *errcode_ret) {
    if (errcode_ret)
        *errcode_ret = status;
    return status == CL_SUCCESS ? result : NULL;
}

/* As hd_result, for an object that may be half built or NULL. */
void *hd_finish(void *object, cl_int status, cl_int *errcode_ret);

/* The last three parameters of every clGet...Info. */
struct hd_query {
    size_t capacity;
    void *value;
    size_t *size;
};

cl_int hd_answer(struct hd_query query, const void *value, size_t size);
cl_int hd_answer_text(struct hd_query query, const char *text);
cl_int hd_unknown_query(cl_uint name);

#define HD_ANSWER(query, type, value) hd_answer(query, &(type){value}, sizeof(type))

#endif

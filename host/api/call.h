/* One call of the application into the driver: its name, its errors and its answers. */
#ifndef HEDDLE_API_CALL_H
#define HEDDLE_API_CALL_H

#include "host/base/error.h"
#include "host/base/numbers.h"

#include "host/base/opencl.h"

#include <stdlib.h>
#include <string.h>

/* It holds the objects whose handles it has looked up, so another thread may release them. */
struct hd_call {
    const char *name;
    struct hd_call *outer; /* The entry point that called this one */
    size_t held_count, capacity;
    void **held, *first_held[8];
};

/* NULL outside a call, and in the application's callbacks. */
extern _Thread_local struct hd_call *hd_current_call;

/* The first line of every entry point. The call ends when that returns. */
#define HD_ENTER()                                                                                 \
    __attribute__((cleanup(hd_leave))) struct hd_call call_;                                       \
    hd_enter(&call_, __func__)

void hd_enter(struct hd_call *call, const char *name);
void hd_leave(struct hd_call *call);

/* Takes over a hold, and drops it when the call ends. Fails when the host is out of memory. */
bool hd_drop_on_return(void *object);

/* Evaluates to `code`, and explains it on stderr if the user has asked for that. */
#define HD_FAIL(code, ...) (hd_explain(#code, __VA_ARGS__), code)
#define HD_OUT_OF_MEMORY HD_FAIL(CL_OUT_OF_HOST_MEMORY, "the host is out of memory")
HD_PRINTF(2) void hd_explain(const char *code, const char *format, ...);

/* The same for a call that programs make to see whether it fails. Checking is silent about it. */
#define HD_DECLINE(code, ...)                                                                      \
    (hd_explaining_probes() ? hd_explain(#code, __VA_ARGS__) : (void)0, code)
bool hd_explaining_probes(void);

/* Ends a call that creates something: sets the code, and returns `result` only on success. */
static inline void *hd_result(void *result, cl_int status, cl_int *errcode_ret) {
    if (errcode_ret)
        *errcode_ret = status;
    return status == CL_SUCCESS ? result : NULL;
}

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

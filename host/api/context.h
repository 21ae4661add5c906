/* The platform, its devices and contexts. */
#ifndef HEDDLE_API_CONTEXT_H
#define HEDDLE_API_CONTEXT_H

#include "host/api/object.h"
#include "host/base/files.h"
#include "host/driver/device.h"
#include "hw/version.h"

#include <pthread.h>

#define HD_OPENCL_VERSION "OpenCL 3.0 Heddle " HD_VERSION
#define HD_PROFILE(is_full) ((is_full) ? "FULL_PROFILE" : "EMBEDDED_PROFILE")

/* The platform and its devices last as long as the process, so they are their own handles. */
struct _cl_platform_id {
    const cl_icd_dispatch *dispatch;
    cl_uint device_count;
    cl_device_id devices[HD_MAX_DEVICES];
};

struct _cl_device_id {
    const cl_icd_dispatch *dispatch;
    struct hd_device driver;

    /* Guarded by scheduler.c */
    bool has_worker;
    struct hd_event *ready; /* A heap of commands */
};

struct hd_context {
    struct hd_object object;
    cl_uint device_count;
    cl_device_id devices[HD_MAX_DEVICES];
    struct hd_bytes properties;
    hd_error_callback notify;
    void *user_data;

    pthread_mutex_t lock; /* Guards the rest */
    void *refusals;       /* A tree of the kinds that have been explained */
};

/* The first call looks for the devices. */
cl_platform_id hd_platform(void);

/* The device's place in a list, or -1. */
int hd_find_device(const cl_device_id *devices, cl_uint count, cl_device_id device);
cl_int hd_validate_device(cl_device_id device);
cl_int hd_validate_device_in(cl_device_id device, struct hd_context *context);

/* Tells stderr and the context's callback of something that the user must know. */
void hd_report(struct hd_context *context, const struct hd_error *error);

/* As HD_FAIL, for a call that only this device's limits make wrong. That is explained unasked: once
 * for each format and subject, such as a kernel, so that a loop of retries stays quiet. */
#define HD_REFUSE(context, subject, code, ...)                                                     \
    (hd_explain_limit(context, subject, #code, __VA_ARGS__), code)
HD_PRINTF(4)
void hd_explain_limit(struct hd_context *context, const char *subject, const char *code,
                      const char *format, ...);

/* Answers with a list of names and versions, or with the names alone as one string. */
cl_int hd_answer_names(struct hd_query query, const cl_name_version *list, size_t count,
                       bool with_versions);

/* Copies a zero-terminated list of names and values of `unit` bytes each, after `pairs` pairs. */
static inline cl_int hd_keep_properties(struct hd_bytes *copy, const void *properties, size_t pairs,
                                        size_t unit) {
    if (properties && !hd_copy_bytes(copy, properties, (2 * pairs + 1) * unit))
        return HD_OUT_OF_MEMORY;
    return CL_SUCCESS;
}

#endif

/* The platform, its devices and contexts. None of them changes after its creation. */
#ifndef HEDDLE_API_CONTEXT_H
#define HEDDLE_API_CONTEXT_H

#include "host/api/object.h"
#include "host/base/files.h"
#include "host/driver/device.h"
#include "hw/version.h"

#define HD_OPENCL_VERSION "OpenCL 3.0 Heddle " HD_VERSION
#define HD_PROFILE "EMBEDDED_PROFILE"

struct _cl_platform_id {
    struct hd_object object;
    cl_uint device_count;
    cl_device_id devices[HD_MAX_DEVICES];
};

struct _cl_device_id {
    struct hd_object object;
    struct hd_device driver;
    bool has_worker; /* Guarded by scheduler.c */
};

typedef void(CL_CALLBACK *hd_context_callback)(const char *, const void *, size_t, void *);

struct _cl_context {
    struct hd_object object;
    cl_uint device_count;
    cl_device_id devices[HD_MAX_DEVICES];
    struct hd_bytes properties;
    hd_context_callback notify;
    void *user_data;
};

/* NULL only when the host is out of memory. */
cl_platform_id hd_platform(void);

/* The device's place in a list, or -1. */
int hd_find_device(const cl_device_id *devices, cl_uint count, cl_device_id device);
cl_int hd_check_device_in(cl_device_id device, cl_context context);

/* Tells stderr and the context's callback of something that the user must know. */
void hd_report(cl_context context, const struct hd_error *error);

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

#include "host/api/context.h"

#include <stdio.h>

int hd_find_device(const cl_device_id *devices, cl_uint count, cl_device_id device) {
    for (cl_uint i = 0; i < count; i++)
        if (devices[i] == device)
            return (int)i;
    return -1;
}

cl_int hd_check_device_in(cl_device_id device, cl_context context) {
    cl_int status = hd_check(context, HD_CONTEXT);
    if (!status && hd_find_device(context->devices, context->device_count, device) < 0)
        return HD_FAIL(CL_INVALID_DEVICE, "%p is not a device of the context", (void *)device);
    return status;
}

void hd_report(cl_context context, const struct hd_error *error) {
    if (error->quiet)
        return;
    char text[sizeof "heddle: " + sizeof error->text];
    snprintf(text, sizeof text, "heddle: %s", error->text);
    fprintf(stderr, "%s\n", text);
    if (context->notify)
        context->notify(text, NULL, 0, context->user_data);
}

static cl_int check_properties(const cl_context_properties *properties, size_t *pairs) {
    bool has_platform = false, has_sync = false;
    for (const cl_context_properties *pair = properties; pair && pair[0]; pair += 2, ++*pairs) {
        if (pair[0] == CL_CONTEXT_PLATFORM && !has_platform) {
            has_platform = true;
            if (pair[1] != (cl_context_properties)hd_platform())
                return HD_FAIL(CL_INVALID_PLATFORM, "CL_CONTEXT_PLATFORM is not Heddle's platform");
        } else if (pair[0] == CL_CONTEXT_INTEROP_USER_SYNC && !has_sync &&
                   (pair[1] == CL_TRUE || pair[1] == CL_FALSE)) {
            has_sync = true;
        } else {
            return HD_FAIL(CL_INVALID_PROPERTY, "property 0x%lx is unknown, repeated or wrong",
                           (long)pair[0]);
        }
    }
    return CL_SUCCESS;
}

static void destroy_context(void *object) {
    free(((cl_context)object)->properties.data);
}

/* A context with no devices yet. */
static cl_int create_context(const cl_context_properties *properties, hd_context_callback notify,
                             void *user_data, cl_context *result) {
    size_t pairs = 0;
    cl_int status = check_properties(properties, &pairs);
    if (status)
        return status;
    if (user_data && !notify)
        return HD_FAIL(CL_INVALID_VALUE, "there is user data, but no callback");
    cl_context context = *result = hd_create(sizeof *context, HD_CONTEXT, NULL, destroy_context);
    if (!context)
        return HD_OUT_OF_MEMORY;
    context->notify = notify;
    context->user_data = user_data;
    return hd_keep_properties(&context->properties, properties, pairs, sizeof *properties);
}

cl_context clCreateContext(const cl_context_properties *properties, cl_uint num_devices,
                           const cl_device_id *devices, hd_context_callback pfn_notify,
                           void *user_data, cl_int *errcode_ret) {
    if (!devices || !num_devices)
        return hd_result(NULL, HD_FAIL(CL_INVALID_VALUE, "there are no devices"), errcode_ret);
    cl_context context = NULL;
    cl_int status = create_context(properties, pfn_notify, user_data, &context);
    for (cl_uint i = 0; !status && i < num_devices; i++) {
        status = hd_check(devices[i], HD_DEVICE);
        if (!status && hd_find_device(context->devices, context->device_count, devices[i]) < 0)
            context->devices[context->device_count++] = devices[i];
    }
    return hd_finish(context, status, errcode_ret);
}

cl_context clCreateContextFromType(const cl_context_properties *properties,
                                   cl_device_type device_type, hd_context_callback pfn_notify,
                                   void *user_data, cl_int *errcode_ret) {
    cl_context context = NULL;
    cl_int status = create_context(properties, pfn_notify, user_data, &context);
    if (!status)
        status = clGetDeviceIDs(NULL, device_type, HD_MAX_DEVICES, context->devices,
                                &context->device_count);
    return hd_finish(context, status, errcode_ret);
}

cl_int clRetainContext(cl_context context) {
    return hd_retain(context, HD_CONTEXT);
}

cl_int clReleaseContext(cl_context context) {
    return hd_release(context, HD_CONTEXT);
}

cl_int clSetContextDestructorCallback(cl_context context,
                                      void(CL_CALLBACK *pfn_notify)(cl_context, void *),
                                      void *user_data) {
    return hd_add_destructor(context, HD_CONTEXT,
                             (union hd_destructor_function){.context = pfn_notify}, user_data);
}

cl_int clGetContextInfo(cl_context context, cl_context_info param_name, size_t param_value_size,
                        void *param_value, size_t *param_value_size_ret) {
    struct hd_query query = {param_value_size, param_value, param_value_size_ret};
    cl_int status = hd_check(context, HD_CONTEXT);
    if (status)
        return status;
    switch (param_name) {
    case CL_CONTEXT_REFERENCE_COUNT:
        return HD_ANSWER(query, cl_uint, context->object.references);
    case CL_CONTEXT_NUM_DEVICES:
        return HD_ANSWER(query, cl_uint, context->device_count);
    case CL_CONTEXT_DEVICES:
        return hd_answer(query, context->devices, context->device_count * sizeof(cl_device_id));
    case CL_CONTEXT_PROPERTIES:
        return hd_answer(query, context->properties.data, context->properties.size);
    default:
        return hd_unknown_query(param_name);
    }
}

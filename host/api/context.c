#include "host/api/context.h"

#include "host/base/settings.h"
#include "host/base/text.h"

#include <search.h>
#include <stdarg.h>
#include <stdio.h>

int hd_find_device(const cl_device_id *devices, cl_uint count, cl_device_id device) {
    for (cl_uint i = 0; i < count; i++)
        if (devices[i] == device)
            return (int)i;
    return -1;
}

cl_int hd_validate_device_in(cl_device_id device, struct hd_context *context) {
    if (hd_find_device(context->devices, context->device_count, device) < 0)
        return HD_FAIL(CL_INVALID_DEVICE, "%p is not a device of the context", (void *)device);
    return CL_SUCCESS;
}

static void notify(struct hd_context *context, const char *text) {
    if (!context->notify)
        return;
    struct hd_callback *callback = hd_new_callback((struct hd_callback){
        HD_ON_ERROR, {.error = context->notify}, .user_data = context->user_data});
    if (callback && (callback->text = hd_format("heddle: %s", text))) {
        callback->kept = hd_keep_handle(context);
        hd_call_back(callback);
    } else {
        free(callback);
    }
}

void hd_report(struct hd_context *context, const struct hd_error *error) {
    if (error->quiet)
        return;
    fprintf(stderr, "heddle: %s\n", error->text);
    notify(context, error->text);
}

static int compare_texts(const void *a, const void *b) {
    return strcmp(a, b);
}

static bool is_new_refusal(struct hd_context *context, const char *subject, const char *format) {
    char *key = hd_format("%s %s", subject, format);
    pthread_mutex_lock(&context->lock);
    char **found = key ? tsearch(key, &context->refusals, compare_texts) : NULL;
    bool is_new = !found || *found == key;
    pthread_mutex_unlock(&context->lock);
    if (!found || !is_new)
        free(key);
    return is_new;
}

void hd_explain_limit(struct hd_context *context, const char *subject, const char *code,
                      const char *format, ...) {
    char text[2 * sizeof(struct hd_error)];
    int used = snprintf(text, sizeof text, "%s: %s: ", hd_current_call->name, code);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text + used, sizeof text - used, format, arguments);
    va_end(arguments);
    if (is_new_refusal(context, subject, format) || hd_explaining())
        fprintf(stderr, "heddle: %s\n", text);
    notify(context, text);
}

static cl_int validate_properties(const cl_context_properties *properties, size_t *pairs) {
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
    struct hd_context *context = object;
    tdestroy(context->refusals, free);
    pthread_mutex_destroy(&context->lock);
    free(context->properties.data);
}

/* A context with no devices yet. */
static cl_int create_context(const cl_context_properties *properties, hd_error_callback callback,
                             void *user_data, struct hd_context **result) {
    size_t pairs = 0;
    cl_int status = validate_properties(properties, &pairs);
    if (status)
        return status;
    if (user_data && !callback)
        return HD_FAIL(CL_INVALID_VALUE, "there is user data, but no callback");
    struct hd_context *context = *result =
        hd_create(sizeof *context, HD_CONTEXT, NULL, destroy_context);
    if (!context)
        return HD_OUT_OF_MEMORY;
    pthread_mutex_init(&context->lock, NULL);
    context->notify = callback;
    context->user_data = user_data;
    return hd_keep_properties(&context->properties, properties, pairs, sizeof *properties);
}

cl_context clCreateContext(const cl_context_properties *properties, cl_uint num_devices,
                           const cl_device_id *devices, hd_error_callback pfn_notify,
                           void *user_data, cl_int *errcode_ret) {
    HD_ENTER();
    if (!devices || !num_devices)
        return hd_result(NULL, HD_FAIL(CL_INVALID_VALUE, "there are no devices"), errcode_ret);
    struct hd_context *context = NULL;
    cl_int status = create_context(properties, pfn_notify, user_data, &context);
    for (cl_uint i = 0; !status && i < num_devices; i++) {
        status = hd_validate_device(devices[i]);
        if (!status && hd_find_device(context->devices, context->device_count, devices[i]) < 0)
            context->devices[context->device_count++] = devices[i];
    }
    return hd_finish(context, status, errcode_ret);
}

cl_context clCreateContextFromType(const cl_context_properties *properties,
                                   cl_device_type device_type, hd_error_callback pfn_notify,
                                   void *user_data, cl_int *errcode_ret) {
    HD_ENTER();
    struct hd_context *context = NULL;
    cl_int status = create_context(properties, pfn_notify, user_data, &context);
    if (!status)
        status = clGetDeviceIDs(NULL, device_type, HD_MAX_DEVICES, context->devices,
                                &context->device_count);
    return hd_finish(context, status, errcode_ret);
}

cl_int clRetainContext(cl_context context) {
    HD_ENTER();
    return hd_retain(context, HD_CONTEXT);
}

cl_int clReleaseContext(cl_context context) {
    HD_ENTER();
    return hd_release(context, HD_CONTEXT);
}

cl_int clSetContextDestructorCallback(cl_context context,
                                      void(CL_CALLBACK *pfn_notify)(cl_context, void *),
                                      void *user_data) {
    HD_ENTER();
    return hd_add_destructor(
        context, HD_CONTEXT,
        (struct hd_callback){HD_ON_CONTEXT_GONE, {.context = pfn_notify}, .user_data = user_data});
}

cl_int clGetContextInfo(cl_context context, cl_context_info param_name, size_t param_value_size,
                        void *param_value, size_t *param_value_size_ret) {
    HD_ENTER();
    struct hd_query query = {param_value_size, param_value, param_value_size_ret};
    struct hd_context *found;
    cl_int status = HD_FIND(found, context, HD_CONTEXT);
    if (status)
        return status;
    switch (param_name) {
    case CL_CONTEXT_REFERENCE_COUNT:
        return HD_ANSWER(query, cl_uint, found->object.references);
    case CL_CONTEXT_NUM_DEVICES:
        return HD_ANSWER(query, cl_uint, found->device_count);
    case CL_CONTEXT_DEVICES:
        return hd_answer(query, found->devices, found->device_count * sizeof(cl_device_id));
    case CL_CONTEXT_PROPERTIES:
        return hd_answer(query, found->properties.data, found->properties.size);
    default:
        return hd_unknown_query(param_name);
    }
}

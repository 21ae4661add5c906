/* The one platform, whose devices HEDDLE_DEVICE names. */
#include "host/api/context.h"

#include <pthread.h>
#include <stdio.h>

static const cl_name_version extensions[] = {{CL_MAKE_VERSION(1, 0, 0), "cl_khr_icd"}};

static struct _cl_platform_id the_platform = {.dispatch = &hd_dispatch};

static void add_device(const char *name, const struct hd_device *driver) {
    cl_device_id device = calloc(1, sizeof *device);
    if (!device) {
        fprintf(stderr, "heddle: no device `%s`: the host is out of memory\n", name);
        return;
    }
    device->dispatch = &hd_dispatch;
    device->driver = *driver;
    the_platform.devices[the_platform.device_count++] = device;
}

static void find_devices(void) {
    hd_find_devices(add_device);
}

cl_platform_id hd_platform(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, find_devices);
    return &the_platform;
}

cl_int hd_validate_device(cl_device_id device) {
    if (hd_find_device(hd_platform()->devices, hd_platform()->device_count, device) < 0)
        return HD_FAIL(CL_INVALID_DEVICE, "%p is not a device", (void *)device);
    return CL_SUCCESS;
}

static cl_int validate_platform(cl_platform_id platform, bool has_default) {
    if (platform ? platform != hd_platform() : !has_default)
        return HD_FAIL(CL_INVALID_PLATFORM, "%p is not a platform", (void *)platform);
    return CL_SUCCESS;
}

static cl_int validate_list(cl_uint num_entries, const void *list, const cl_uint *count) {
    if (list ? num_entries == 0 : !count)
        return HD_FAIL(CL_INVALID_VALUE, "there is nowhere to put the answer");
    return CL_SUCCESS;
}

cl_int clIcdGetPlatformIDsKHR(cl_uint num_entries, cl_platform_id *platforms,
                              cl_uint *num_platforms) {
    HD_ENTER();
    cl_int status = validate_list(num_entries, platforms, num_platforms);
    if (status)
        return status;
    cl_platform_id platform = hd_platform();
    if (platforms)
        platforms[0] = platform;
    if (num_platforms)
        *num_platforms = 1;
    return CL_SUCCESS;
}

cl_int clGetPlatformIDs(cl_uint num_entries, cl_platform_id *platforms, cl_uint *num_platforms) {
    HD_ENTER();
    return clIcdGetPlatformIDsKHR(num_entries, platforms, num_platforms);
}

cl_int hd_answer_names(struct hd_query query, const cl_name_version *list, size_t count,
                       bool with_versions) {
    if (with_versions)
        return hd_answer(query, list, count * sizeof *list);
    char text[1024] = "";
    for (size_t i = 0, used = 0; i < count && used < sizeof text; i++)
        used += (size_t)snprintf(text + used, sizeof text - used, i ? " %s" : "%s", list[i].name);
    return hd_answer_text(query, text);
}

static bool all_have_full_profile(void) {
    bool all = hd_platform()->device_count > 0;
    for (cl_uint i = 0; i < hd_platform()->device_count; i++)
        all &= hd_has_full_profile(&hd_platform()->devices[i]->driver.config);
    return all;
}

cl_int clGetPlatformInfo(cl_platform_id platform, cl_platform_info param_name,
                         size_t param_value_size, void *param_value, size_t *param_value_size_ret) {
    HD_ENTER();
    struct hd_query query = {param_value_size, param_value, param_value_size_ret};
    cl_int status = validate_platform(platform, true);
    if (status)
        return status;
    switch (param_name) {
    case CL_PLATFORM_PROFILE:
        return hd_answer_text(query, HD_PROFILE(all_have_full_profile()));
    case CL_PLATFORM_VERSION:
        return hd_answer_text(query, HD_OPENCL_VERSION);
    case CL_PLATFORM_NUMERIC_VERSION:
        return HD_ANSWER(query, cl_version, CL_MAKE_VERSION(3, 0, 0));
    case CL_PLATFORM_NAME:
    case CL_PLATFORM_VENDOR:
    case CL_PLATFORM_ICD_SUFFIX_KHR:
        return hd_answer_text(query, "Heddle");
    case CL_PLATFORM_EXTENSIONS:
    case CL_PLATFORM_EXTENSIONS_WITH_VERSION:
        return hd_answer_names(query, extensions, HD_COUNT(extensions),
                               param_name == CL_PLATFORM_EXTENSIONS_WITH_VERSION);
    case CL_PLATFORM_HOST_TIMER_RESOLUTION:
        return HD_ANSWER(query, cl_ulong, 0);
    default:
        return hd_unknown_query(param_name);
    }
}

cl_int clGetDeviceIDs(cl_platform_id platform, cl_device_type device_type, cl_uint num_entries,
                      cl_device_id *devices, cl_uint *num_devices) {
    HD_ENTER();
    const cl_device_type known = CL_DEVICE_TYPE_DEFAULT | CL_DEVICE_TYPE_CPU | CL_DEVICE_TYPE_GPU |
                                 CL_DEVICE_TYPE_ACCELERATOR | CL_DEVICE_TYPE_CUSTOM;
    cl_int status = validate_platform(platform, true);
    if (status)
        return status;
    if (device_type != CL_DEVICE_TYPE_ALL && (!device_type || device_type & ~known))
        return HD_FAIL(CL_INVALID_DEVICE_TYPE, "0x%lx is no device type", (long)device_type);
    status = validate_list(num_entries, devices, num_devices);
    if (status)
        return status;
    cl_uint count = hd_platform()->device_count;
    if (!(device_type & CL_DEVICE_TYPE_GPU))
        count = (cl_uint)hd_min(count, device_type & CL_DEVICE_TYPE_DEFAULT ? 1 : 0);
    if (num_devices)
        *num_devices = count;
    for (cl_uint i = 0; devices && i < count && i < num_entries; i++)
        devices[i] = hd_platform()->devices[i];
    return count ? CL_SUCCESS : CL_DEVICE_NOT_FOUND;
}

void *clGetExtensionFunctionAddress(const char *func_name) {
    HD_ENTER();
    if (func_name && strcmp(func_name, "clIcdGetPlatformIDsKHR") == 0)
        return (void *)clIcdGetPlatformIDsKHR;
    if (func_name && strcmp(func_name, "clGetKernelSubGroupInfoKHR") == 0)
        return (void *)clGetKernelSubGroupInfo;
    return NULL;
}

void *clGetExtensionFunctionAddressForPlatform(cl_platform_id platform, const char *func_name) {
    HD_ENTER();
    return platform == hd_platform() ? clGetExtensionFunctionAddress(func_name) : NULL;
}

/* The compiler is a child process, so there is nothing to unload. */
cl_int clUnloadPlatformCompiler(cl_platform_id platform) {
    HD_ENTER();
    return validate_platform(platform, false);
}

cl_int clUnloadCompiler(void) {
    HD_ENTER();
    return CL_SUCCESS;
}

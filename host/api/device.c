/* What a device says about itself. Devices live as long as the process. */
#include "host/api/memory.h"
#include "host/program/compiler.h"

#include <stdio.h>

#define VERSION_1_0(name) {CL_MAKE_VERSION(1, 0, 0), #name},
#define VERSION_3_0(name) {CL_MAKE_VERSION(3, 0, 0), #name},

/* Adds the names of one of hw/abi/binary.h's lists to `names`. */
#define OFFER(condition, list, version)                                                            \
    if (condition) {                                                                               \
        static const cl_name_version more[] = {list(version)};                                     \
        memcpy(names + count, more, sizeof more);                                                  \
        count += HD_COUNT(more);                                                                   \
    }

enum { MAX_NAMES = 32 };

static cl_int answer_extensions(struct hd_query query, const struct hd_config *config,
                                bool with_versions) {
    cl_name_version names[MAX_NAMES] = {{CL_MAKE_VERSION(2, 0, 0), "cl_khr_integer_dot_product"},
                                        VERSION_1_0(cl_khr_icd)};
    size_t count = 2;
    OFFER(true, HD_OPENCL_EXTENSIONS, VERSION_1_0)
    OFFER(true, HD_OPENCL_2_EXTENSIONS, VERSION_1_0)
    OFFER(!hd_has_full_profile(config), HD_OPENCL_EMBEDDED_EXTENSIONS, VERSION_1_0)
    OFFER(hd_advertises_fp64(config), HD_OPENCL_DOUBLE_EXTENSIONS, VERSION_1_0)
    OFFER(hd_has_images(config), HD_OPENCL_IMAGE_EXTENSIONS, VERSION_1_0)
    return hd_answer_names(query, names, count, with_versions);
}

static cl_int answer_features(struct hd_query query, const struct hd_config *config) {
    cl_name_version names[MAX_NAMES];
    size_t count = 0;
    OFFER(true, HD_OPENCL_FEATURES, VERSION_3_0)
    OFFER(true, HD_OPENCL_DOT_FEATURES, VERSION_3_0)
    OFFER(true, HD_OPENCL_2_FEATURES, VERSION_3_0)
    OFFER(hd_advertises_fp64(config), HD_OPENCL_DOUBLE_FEATURES, VERSION_3_0)
    OFFER(hd_has_images(config), HD_OPENCL_IMAGE_FEATURES, VERSION_3_0)
    return hd_answer_names(query, names, count, true);
}

static const cl_name_version languages[] = {{CL_MAKE_VERSION(1, 0, 0), "OpenCL C"},
                                            {CL_MAKE_VERSION(1, 1, 0), "OpenCL C"},
                                            {CL_MAKE_VERSION(1, 2, 0), "OpenCL C"},
                                            {CL_MAKE_VERSION(3, 0, 0), "OpenCL C"}};

/* The host is little-endian, so a narrower answer is the first bytes of `value`. */
struct number {
    cl_device_info name;
    size_t size;
    cl_ulong value;
};

#define UINT(name, value) {CL_DEVICE_##name, sizeof(cl_uint), value}
#define ULONG(name, value) {CL_DEVICE_##name, sizeof(cl_ulong), value}
#define SIZE(name, value) {CL_DEVICE_##name, sizeof(size_t), value}
#define POINTER(name, value) {CL_DEVICE_##name, sizeof(void *), (uintptr_t)(value)}
#define EMPTY_LIST(name) {CL_DEVICE_##name, 0, 0}
#define VECTOR_WIDTH(type, value)                                                                  \
    UINT(PREFERRED_VECTOR_WIDTH_##type, value), UINT(NATIVE_VECTOR_WIDTH_##type, value)

enum {
    ATOMIC_CAPABILITIES = CL_DEVICE_ATOMIC_ORDER_RELAXED | CL_DEVICE_ATOMIC_ORDER_ACQ_REL |
                          CL_DEVICE_ATOMIC_ORDER_SEQ_CST | CL_DEVICE_ATOMIC_SCOPE_WORK_GROUP |
                          CL_DEVICE_ATOMIC_SCOPE_DEVICE
};

static const struct number fixed_numbers[] = {
    ULONG(TYPE, CL_DEVICE_TYPE_GPU),
    UINT(VENDOR_ID, 0),
    UINT(NUMERIC_VERSION, CL_MAKE_VERSION(3, 0, 0)),
    UINT(AVAILABLE, CL_TRUE),
    UINT(COMPILER_AVAILABLE, CL_TRUE),
    UINT(LINKER_AVAILABLE, CL_TRUE),
    UINT(REFERENCE_COUNT, 1),
    UINT(MAX_COMPUTE_UNITS, 1),
    UINT(MAX_WORK_ITEM_DIMENSIONS, 3),
    UINT(ADDRESS_BITS, 32),
    UINT(ENDIAN_LITTLE, CL_TRUE),
    VECTOR_WIDTH(CHAR, 1),
    VECTOR_WIDTH(SHORT, 1),
    VECTOR_WIDTH(INT, 1),
    VECTOR_WIDTH(LONG, 1),
    VECTOR_WIDTH(FLOAT, 1),
    VECTOR_WIDTH(HALF, 0),
    ULONG(HALF_FP_CONFIG, 0),
    SIZE(MAX_PARAMETER_SIZE, 1024),
    UINT(MAX_CONSTANT_ARGS, 64),
    UINT(MEM_BASE_ADDR_ALIGN, 8 * HD_BUFFER_ALIGNMENT),
    UINT(MIN_DATA_TYPE_ALIGN_SIZE, HD_BUFFER_ALIGNMENT),
    UINT(LOCAL_MEM_TYPE, CL_LOCAL),
    UINT(ERROR_CORRECTION_SUPPORT, CL_FALSE),
    UINT(HOST_UNIFIED_MEMORY, CL_FALSE),
    UINT(PREFERRED_INTEROP_USER_SYNC, CL_TRUE),
    ULONG(EXECUTION_CAPABILITIES, CL_EXEC_KERNEL),
    ULONG(QUEUE_ON_HOST_PROPERTIES, CL_QUEUE_PROFILING_ENABLE),
    SIZE(PRINTF_BUFFER_SIZE, 1 << 20), /* Output has no limit; this is the full profile's figure. */
    ULONG(ATOMIC_MEMORY_CAPABILITIES, ATOMIC_CAPABILITIES),
    ULONG(ATOMIC_FENCE_CAPABILITIES, ATOMIC_CAPABILITIES | CL_DEVICE_ATOMIC_SCOPE_WORK_ITEM),
    UINT(NON_UNIFORM_WORK_GROUP_SUPPORT, CL_TRUE),
    UINT(WORK_GROUP_COLLECTIVE_FUNCTIONS_SUPPORT, CL_TRUE),
    UINT(SUB_GROUP_INDEPENDENT_FORWARD_PROGRESS, CL_TRUE),
    UINT(GENERIC_ADDRESS_SPACE_SUPPORT, CL_TRUE),
    UINT(CXX_FOR_OPENCL_NUMERIC_VERSION_EXT, CL_MAKE_VERSION(1, 0, 0)),
    UINT(PREFERRED_PLATFORM_ATOMIC_ALIGNMENT, 0),
    UINT(PREFERRED_GLOBAL_ATOMIC_ALIGNMENT, 0),
    UINT(PREFERRED_LOCAL_ATOMIC_ALIGNMENT, 0),

    /* Optional features that Heddle does not have */
    POINTER(PARENT_DEVICE, 0),
    UINT(PARTITION_MAX_SUB_DEVICES, 0),
    POINTER(PARTITION_PROPERTIES, 0),
    ULONG(PARTITION_AFFINITY_DOMAIN, 0),
    EMPTY_LIST(PARTITION_TYPE),
    EMPTY_LIST(ILS_WITH_VERSION),
    EMPTY_LIST(BUILT_IN_KERNELS_WITH_VERSION),
    UINT(IMAGE_PITCH_ALIGNMENT, 0),
    UINT(IMAGE_BASE_ADDRESS_ALIGNMENT, 0),
    UINT(MAX_READ_WRITE_IMAGE_ARGS, 0),
    SIZE(MAX_GLOBAL_VARIABLE_SIZE, 0),
    SIZE(GLOBAL_VARIABLE_PREFERRED_TOTAL_SIZE, 0),
    ULONG(DEVICE_ENQUEUE_CAPABILITIES, 0),
    ULONG(QUEUE_ON_DEVICE_PROPERTIES, 0),
    UINT(QUEUE_ON_DEVICE_PREFERRED_SIZE, 0),
    UINT(QUEUE_ON_DEVICE_MAX_SIZE, 0),
    UINT(MAX_ON_DEVICE_QUEUES, 0),
    UINT(MAX_ON_DEVICE_EVENTS, 0),
    ULONG(SVM_CAPABILITIES, 0),
    UINT(PIPE_SUPPORT, CL_FALSE),
    UINT(MAX_PIPE_ARGS, 0),
    UINT(PIPE_MAX_ACTIVE_RESERVATIONS, 0),
    UINT(PIPE_MAX_PACKET_SIZE, 0),
};

static const struct number *find_number(const struct number *numbers, size_t count,
                                        cl_device_info name) {
    for (size_t i = 0; i < count; i++)
        if (numbers[i].name == name)
            return &numbers[i];
    return NULL;
}

static cl_int answer_number(struct hd_query query, const struct hd_config *config,
                            cl_device_info name) {
    bool images = hd_has_images(config), doubles = hd_advertises_fp64(config);
    const struct number numbers[] = {
        POINTER(PLATFORM, hd_platform()),
        UINT(MAX_CLOCK_FREQUENCY, config->clock_mhz),
        SIZE(PROFILING_TIMER_RESOLUTION, hd_divide_up(1000, config->clock_mhz)),
        SIZE(MAX_WORK_GROUP_SIZE, config->max_group_size),
        SIZE(PREFERRED_WORK_GROUP_SIZE_MULTIPLE, config->lanes),
        UINT(MAX_NUM_SUB_GROUPS, hd_divide_up(config->max_group_size, config->lanes)),
        ULONG(GLOBAL_MEM_SIZE, config->memory_bytes),
        ULONG(MAX_MEM_ALLOC_SIZE, hd_max_allocation(config)),
        ULONG(MAX_CONSTANT_BUFFER_SIZE, config->memory_bytes / 4),
        ULONG(LOCAL_MEM_SIZE, config->local_bytes),
        UINT(GLOBAL_MEM_CACHE_TYPE, config->cache_bytes ? CL_READ_WRITE_CACHE : CL_NONE),
        ULONG(GLOBAL_MEM_CACHE_SIZE, config->cache_bytes),
        UINT(GLOBAL_MEM_CACHELINE_SIZE, config->cache_bytes ? 4 * config->lanes : 0),
        ULONG(SINGLE_FP_CONFIG,
              CL_FP_ROUND_TO_NEAREST | CL_FP_INF_NAN | CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT |
                  (hd_features(config) & HD_FEATURE_FLOAT ? CL_FP_FMA : CL_FP_SOFT_FLOAT)),
        ULONG(INTEGER_DOT_PRODUCT_CAPABILITIES_KHR,
              CL_DEVICE_INTEGER_DOT_PRODUCT_INPUT_4x8BIT_KHR |
                  CL_DEVICE_INTEGER_DOT_PRODUCT_INPUT_4x8BIT_PACKED_KHR),
        VECTOR_WIDTH(DOUBLE, doubles),
        ULONG(DOUBLE_FP_CONFIG,
              doubles * (CL_FP_FMA | CL_FP_ROUND_TO_NEAREST | CL_FP_ROUND_TO_ZERO |
                         CL_FP_ROUND_TO_INF | CL_FP_INF_NAN | CL_FP_DENORM | CL_FP_SOFT_FLOAT)),
        UINT(IMAGE_SUPPORT, images),
        UINT(MAX_READ_IMAGE_ARGS, images * 128),
        UINT(MAX_WRITE_IMAGE_ARGS, images * 64),
        UINT(MAX_SAMPLERS, images * 16),
        SIZE(IMAGE2D_MAX_WIDTH, images * HD_IMAGE_MAX_2D),
        SIZE(IMAGE2D_MAX_HEIGHT, images * HD_IMAGE_MAX_2D),
        SIZE(IMAGE3D_MAX_WIDTH, images * HD_IMAGE_MAX_3D),
        SIZE(IMAGE3D_MAX_HEIGHT, images * HD_IMAGE_MAX_3D),
        SIZE(IMAGE3D_MAX_DEPTH, images * HD_IMAGE_MAX_3D),
        SIZE(IMAGE_MAX_ARRAY_SIZE, images * HD_IMAGE_MAX_LAYERS),
        SIZE(IMAGE_MAX_BUFFER_SIZE, images * HD_IMAGE_MAX_BUFFER),
    };
    const struct number *number = find_number(numbers, HD_COUNT(numbers), name);
    if (!number)
        number = find_number(fixed_numbers, HD_COUNT(fixed_numbers), name);
    return number ? hd_answer(query, &number->value, number->size) : hd_unknown_query(name);
}

cl_int clGetDeviceInfo(cl_device_id device, cl_device_info param_name, size_t param_value_size,
                       void *param_value, size_t *param_value_size_ret) {
    HD_ENTER();
    struct hd_query query = {param_value_size, param_value, param_value_size_ret};
    cl_int status = hd_validate_device(device);
    if (status)
        return status;
    const struct hd_config *config = &device->driver.config;
    size_t sizes[] = {config->max_group_size, config->max_group_size, config->max_group_size};
    char name[64];
    switch (param_name) {
    case CL_DEVICE_NAME:
        snprintf(name, sizeof name, "Heddle %s (%s)", config->name,
                 device->driver.endpoint.backend->name);
        return hd_answer_text(query, name);
    case CL_DEVICE_VENDOR:
        return hd_answer_text(query, "Heddle");
    case CL_DRIVER_VERSION:
        return hd_answer_text(query, HD_VERSION);
    case CL_DEVICE_PROFILE:
        return hd_answer_text(query, HD_PROFILE(hd_has_full_profile(config)));
    case CL_DEVICE_VERSION:
        return hd_answer_text(query, HD_OPENCL_VERSION);
    case CL_DEVICE_OPENCL_C_VERSION:
        return hd_answer_text(query, "OpenCL C 1.2 Heddle");
    case CL_DEVICE_LATEST_CONFORMANCE_VERSION_PASSED:
        return hd_answer_text(query, "v0000-01-01-00"); /* None */
    case CL_DEVICE_IL_VERSION:
    case CL_DEVICE_BUILT_IN_KERNELS:
        return hd_answer_text(query, "");
    case CL_DEVICE_EXTENSIONS:
    case CL_DEVICE_EXTENSIONS_WITH_VERSION:
        return answer_extensions(query, config, param_name == CL_DEVICE_EXTENSIONS_WITH_VERSION);
    case CL_DEVICE_OPENCL_C_FEATURES:
        return answer_features(query, config);
    case CL_DEVICE_INTEGER_DOT_PRODUCT_ACCELERATION_PROPERTIES_8BIT_KHR:
    case CL_DEVICE_INTEGER_DOT_PRODUCT_ACCELERATION_PROPERTIES_4x8BIT_PACKED_KHR: {
        cl_device_integer_dot_product_acceleration_properties_khr accelerated = {
            .signed_accelerated = config->dot_product,
            .unsigned_accelerated = config->dot_product,
            .mixed_signedness_accelerated = config->dot_product};
        return hd_answer(query, &accelerated, sizeof accelerated);
    }
    case CL_DEVICE_OPENCL_C_ALL_VERSIONS:
        return hd_answer(query, languages, sizeof languages);
    case CL_DEVICE_MAX_WORK_ITEM_SIZES:
        return hd_answer(query, sizes, sizeof sizes);
    default:
        return answer_number(query, config, param_name);
    }
}

cl_int clRetainDevice(cl_device_id device) {
    HD_ENTER();
    return hd_validate_device(device);
}

cl_int clReleaseDevice(cl_device_id device) {
    HD_ENTER();
    return hd_validate_device(device);
}

#include "host/api/program.h"

cl_int clGetKernelInfo(cl_kernel kernel, cl_kernel_info param_name, size_t param_value_size,
                       void *param_value, size_t *param_value_size_ret) {
    HD_ENTER();
    struct hd_query query = {param_value_size, param_value, param_value_size_ret};
    struct hd_kernel *found;
    cl_int status = HD_FIND(found, kernel, HD_KERNEL);
    if (status)
        return status;
    switch (param_name) {
    case CL_KERNEL_FUNCTION_NAME:
        return hd_answer_text(query, hd_binary_string(found->binary, found->entry->name));
    case CL_KERNEL_NUM_ARGS:
        return HD_ANSWER(query, cl_uint, found->entry->arguments.count);
    case CL_KERNEL_REFERENCE_COUNT:
        return HD_ANSWER(query, cl_uint, found->object.references);
    case CL_KERNEL_CONTEXT:
        return HD_ANSWER(query, cl_context, hd_handle(found->object.context));
    case CL_KERNEL_PROGRAM:
        return HD_ANSWER(query, cl_program, hd_handle(found->program));
    case CL_KERNEL_ATTRIBUTES:
        /* Binaries have them too, but OpenCL gives them only for source. */
        return hd_answer_text(query,
                              found->program->origin == HD_FROM_BINARY
                                  ? ""
                                  : hd_binary_string(found->binary, found->entry->attributes));
    default:
        return hd_unknown_query(param_name);
    }
}

#define ARGUMENT_INFO_OPTION "-cl-kernel-arg-info"

/* Binaries always have the information, but OpenCL withholds it from source built without asking.
 */
static bool describes_arguments(struct hd_kernel *kernel) {
    struct hd_program *program = kernel->program;
    for (cl_uint i = 0; i < program->device_count; i++)
        if (program->builds[i].options && strstr(program->builds[i].options, ARGUMENT_INFO_OPTION))
            return true;
    return program->origin != HD_FROM_SOURCE;
}

cl_int clGetKernelArgInfo(cl_kernel kernel, cl_uint arg_indx, cl_kernel_arg_info param_name,
                          size_t param_value_size, void *param_value,
                          size_t *param_value_size_ret) {
    HD_ENTER();
    static const cl_kernel_arg_address_qualifier spaces[] = {
        [HD_ARGUMENT_VALUE] = CL_KERNEL_ARG_ADDRESS_PRIVATE,
        [HD_ARGUMENT_GLOBAL] = CL_KERNEL_ARG_ADDRESS_GLOBAL,
        [HD_ARGUMENT_CONSTANT] = CL_KERNEL_ARG_ADDRESS_CONSTANT,
        [HD_ARGUMENT_LOCAL] = CL_KERNEL_ARG_ADDRESS_LOCAL,
        [HD_ARGUMENT_IMAGE] = CL_KERNEL_ARG_ADDRESS_GLOBAL,
        [HD_ARGUMENT_SAMPLER] = CL_KERNEL_ARG_ADDRESS_PRIVATE};
    static const cl_kernel_arg_access_qualifier accesses[] = {
        [HD_ACCESS_NONE] = CL_KERNEL_ARG_ACCESS_NONE,
        [HD_ACCESS_READ_ONLY] = CL_KERNEL_ARG_ACCESS_READ_ONLY,
        [HD_ACCESS_WRITE_ONLY] = CL_KERNEL_ARG_ACCESS_WRITE_ONLY,
        [HD_ACCESS_READ_WRITE] = CL_KERNEL_ARG_ACCESS_READ_WRITE};
    _Static_assert(HD_QUALIFIER_CONST == CL_KERNEL_ARG_TYPE_CONST &&
                       HD_QUALIFIER_RESTRICT == CL_KERNEL_ARG_TYPE_RESTRICT &&
                       HD_QUALIFIER_VOLATILE == CL_KERNEL_ARG_TYPE_VOLATILE,
                   "qualifiers are passed on as they are");
    struct hd_query query = {param_value_size, param_value, param_value_size_ret};
    struct hd_kernel *found;
    cl_int status = hd_find_kernel_with(kernel, arg_indx, &found);
    if (status)
        return status;
    if (!describes_arguments(found))
        return HD_DECLINE(CL_KERNEL_ARG_INFO_NOT_AVAILABLE, "build with " ARGUMENT_INFO_OPTION);
    const struct hd_binary_argument *argument = hd_kernel_argument(found, arg_indx);
    switch (param_name) {
    case CL_KERNEL_ARG_ADDRESS_QUALIFIER:
        return HD_ANSWER(query, cl_kernel_arg_address_qualifier, spaces[argument->kind]);
    case CL_KERNEL_ARG_ACCESS_QUALIFIER:
        return HD_ANSWER(query, cl_kernel_arg_access_qualifier, accesses[argument->access]);
    case CL_KERNEL_ARG_TYPE_NAME:
        return hd_answer_text(query, hd_binary_string(found->binary, argument->type_name));
    case CL_KERNEL_ARG_TYPE_QUALIFIER:
        return HD_ANSWER(query, cl_kernel_arg_type_qualifier, argument->qualifiers);
    case CL_KERNEL_ARG_NAME:
        return hd_answer_text(query, hd_binary_string(found->binary, argument->name));
    default:
        return hd_unknown_query(param_name);
    }
}

static cl_int answer_local_bytes(struct hd_query query, struct hd_kernel *kernel,
                                 struct hd_launch launch) {
    size_t count = launch.kernel->arguments.count;
    launch.arguments = calloc(count + 1, sizeof *launch.arguments);
    if (!launch.arguments)
        return HD_OUT_OF_MEMORY;
    for (size_t i = 0; i < count; i++)
        launch.arguments[i].number = kernel->bindings[i].number;
    cl_ulong bytes = hd_local_bytes(&launch, count);
    free(launch.arguments);
    return HD_ANSWER(query, cl_ulong, bytes);
}

/* Fills in the kernel, its binary and the device, which may be left out where there is only one. */
static cl_int find_on_device(cl_kernel handle, cl_device_id *device, struct hd_kernel **kernel,
                             struct hd_launch *launch) {
    cl_int status = HD_FIND(*kernel, handle, HD_KERNEL);
    if (status)
        return status;
    if (!*device && (*kernel)->program->device_count == 1)
        *device = (*kernel)->program->devices[0];
    if (!*device || !hd_kernel_on(*kernel, *device, launch))
        return HD_FAIL(CL_INVALID_DEVICE, "the kernel is not built for device %p", (void *)*device);
    return CL_SUCCESS;
}

cl_int clGetKernelWorkGroupInfo(cl_kernel kernel, cl_device_id device,
                                cl_kernel_work_group_info param_name, size_t param_value_size,
                                void *param_value, size_t *param_value_size_ret) {
    HD_ENTER();
    struct hd_query query = {param_value_size, param_value, param_value_size_ret};
    struct hd_kernel *found;
    struct hd_launch launch = {0};
    cl_int status = find_on_device(kernel, &device, &found, &launch);
    if (status)
        return status;
    const struct hd_config *config = &device->driver.config;
    const uint32_t *required = launch.kernel->group_size;
    size_t required_sizes[] = {required[0], required[1], required[2]};
    switch (param_name) {
    case CL_KERNEL_WORK_GROUP_SIZE:
        return HD_ANSWER(query, size_t, hd_group_limit(config, &launch));
    case CL_KERNEL_COMPILE_WORK_GROUP_SIZE:
        return hd_answer(query, required_sizes, sizeof required_sizes);
    case CL_KERNEL_LOCAL_MEM_SIZE:
        return answer_local_bytes(query, found, launch);
    case CL_KERNEL_PREFERRED_WORK_GROUP_SIZE_MULTIPLE:
        return HD_ANSWER(query, size_t, config->lanes);
    case CL_KERNEL_PRIVATE_MEM_SIZE:
        return HD_ANSWER(query, cl_ulong, launch.kernel->private_bytes);
    default:
        return hd_unknown_query(param_name);
    }
}

/* A sub-group is a warp. */
cl_int clGetKernelSubGroupInfo(cl_kernel kernel, cl_device_id device,
                               cl_kernel_sub_group_info param_name, size_t input_value_size,
                               const void *input_value, size_t param_value_size, void *param_value,
                               size_t *param_value_size_ret) {
    HD_ENTER();
    struct hd_query query = {param_value_size, param_value, param_value_size_ret};
    struct hd_kernel *found;
    struct hd_launch launch = {0};
    cl_int status = find_on_device(kernel, &device, &found, &launch);
    if (status)
        return status;
    const struct hd_config *config = &device->driver.config;
    size_t limit = hd_group_limit(config, &launch), sizes[] = {1, 1, 1};
    switch (param_name) {
    case CL_KERNEL_MAX_SUB_GROUP_SIZE_FOR_NDRANGE:
    case CL_KERNEL_SUB_GROUP_COUNT_FOR_NDRANGE:
        if (!input_value || !input_value_size || input_value_size > sizeof sizes ||
            input_value_size % sizeof *sizes)
            return HD_FAIL(CL_INVALID_VALUE, "the input must be a local size of 1 to 3 dimensions");
        memcpy(sizes, input_value, input_value_size);
        return HD_ANSWER(query, size_t,
                         param_name == CL_KERNEL_SUB_GROUP_COUNT_FOR_NDRANGE
                             ? hd_divide_up(sizes[0] * sizes[1] * sizes[2], config->lanes)
                             : config->lanes);
    case CL_KERNEL_LOCAL_SIZE_FOR_SUB_GROUP_COUNT:
        if (!input_value || input_value_size != sizeof *sizes)
            return HD_FAIL(CL_INVALID_VALUE, "the input must be a number of sub-groups");
        memcpy(sizes, input_value, input_value_size);
        if (!sizes[0] || sizes[0] > hd_group_warps(config, limit))
            memset(sizes, 0, sizeof sizes);
        sizes[0] = hd_min(sizes[0] * config->lanes, limit);
        /* The room for the answer says how many dimensions are wanted. */
        return hd_answer(
            query, sizes,
            param_value && param_value_size >= sizeof *sizes
                ? hd_min(param_value_size / sizeof *sizes * sizeof *sizes, sizeof sizes)
                : sizeof sizes);
    case CL_KERNEL_MAX_NUM_SUB_GROUPS:
        return HD_ANSWER(query, size_t, hd_group_warps(config, limit));
    case CL_KERNEL_COMPILE_NUM_SUB_GROUPS:
        return HD_ANSWER(query, size_t, 0);
    default:
        return hd_unknown_query(param_name);
    }
}

/* Creating programs, and asking about them. */
#include "host/api/program.h"

#include <xxhash.h>

static void destroy_program(void *object) {
    struct hd_program *program = object;
    for (cl_uint i = 0; i < program->device_count; i++) {
        free(program->builds[i].options);
        free(program->builds[i].log);
        hd_binary_drop(program->builds[i].binary);
    }
    free(program->source.data);
    hd_free_variants(&program->variants);
    pthread_mutex_destroy(&program->lock);
}

cl_int hd_create_program(cl_context handle, enum hd_origin origin, cl_uint device_count,
                         const cl_device_id *devices, struct hd_program **result) {
    struct hd_context *context;
    cl_int status = HD_FIND(context, handle, HD_CONTEXT);
    if (status)
        return status;
    if (!devices != !device_count)
        return HD_FAIL(CL_INVALID_VALUE, "the device list and its length disagree");
    struct hd_program *program = *result =
        hd_create(sizeof *program, HD_PROGRAM, context, destroy_program);
    if (!program)
        return HD_OUT_OF_MEMORY;
    pthread_mutex_init(&program->lock, NULL);
    hd_init_variants(&program->variants);
    program->origin = origin;
    for (cl_uint i = 0; !status && i < (devices ? device_count : context->device_count); i++) {
        cl_device_id device = devices ? devices[i] : context->devices[i];
        status = hd_validate_device_in(device, context);
        if (!status && hd_find_device(program->devices, program->device_count, device) < 0) {
            program->builds[program->device_count].status = CL_BUILD_NONE;
            program->devices[program->device_count++] = device;
        }
    }
    return status;
}

static size_t piece_length(const char **strings, const size_t *lengths, cl_uint i) {
    /* Applications often count the terminator too. */
    return lengths && lengths[i] ? strnlen(strings[i], lengths[i]) : strlen(strings[i]);
}

static cl_int join_source(struct hd_program *program, cl_uint count, const char **strings,
                          const size_t *lengths) {
    if (!count || !strings)
        return HD_FAIL(CL_INVALID_VALUE, "there are no strings of source");
    size_t size = 0;
    for (cl_uint i = 0; i < count; i++) {
        if (!strings[i])
            return HD_FAIL(CL_INVALID_VALUE, "string %u of the source is NULL", i);
        size += piece_length(strings, lengths, i);
    }
    program->source = (struct hd_bytes){calloc(size + 1, 1), size};
    uint8_t *end = program->source.data;
    for (cl_uint i = 0; end && i < count; i++)
        end = mempcpy(end, strings[i], piece_length(strings, lengths, i));
    if (!end)
        return HD_OUT_OF_MEMORY;
    program->source_hash = XXH3_64bits(program->source.data, size);
    return CL_SUCCESS;
}

cl_program clCreateProgramWithSource(cl_context context, cl_uint count, const char **strings,
                                     const size_t *lengths, cl_int *errcode_ret) {
    HD_ENTER();
    struct hd_program *program = NULL;
    cl_int status = hd_create_program(context, HD_FROM_SOURCE, 0, NULL, &program);
    if (!status)
        status = join_source(program, count, strings, lengths);
    return hd_finish(program, status, errcode_ret);
}

static cl_int load_binary(struct hd_program *program, cl_device_id device,
                          const unsigned char *bytes, size_t size) {
    if (!bytes || !size)
        return HD_FAIL(CL_INVALID_VALUE, "a binary is NULL or empty");
    struct hd_build *build =
        &program->builds[hd_find_device(program->devices, program->device_count, device)];
    struct hd_error error;
    hd_binary_drop(build->binary);
    build->binary = hd_binary_parse(bytes, size, &error);
    return build->binary ? CL_SUCCESS : HD_FAIL(CL_INVALID_BINARY, "%s", error.text);
}

cl_program clCreateProgramWithBinary(cl_context context, cl_uint num_devices,
                                     const cl_device_id *device_list, const size_t *lengths,
                                     const unsigned char **binaries, cl_int *binary_status,
                                     cl_int *errcode_ret) {
    HD_ENTER();
    struct hd_program *program = NULL;
    cl_int status = hd_create_program(context, HD_FROM_BINARY, num_devices, device_list, &program);
    if (!status && (!device_list || !lengths || !binaries))
        status = HD_FAIL(CL_INVALID_VALUE, "the devices, lengths or binaries are NULL");
    if (status)
        return hd_finish(program, status, errcode_ret);
    for (cl_uint i = 0; i < num_devices; i++) {
        cl_int loaded = load_binary(program, device_list[i], binaries[i], lengths[i]);
        if (binary_status)
            binary_status[i] = loaded;
        if (loaded && status != CL_INVALID_VALUE)
            status = loaded;
    }
    return hd_finish(program, status, errcode_ret);
}

cl_program clCreateProgramWithBuiltInKernels(cl_context context, cl_uint num_devices,
                                             const cl_device_id *device_list,
                                             const char *kernel_names, cl_int *errcode_ret) {
    HD_ENTER();
    (void)kernel_names;
    struct hd_program *program = NULL;
    cl_int status = hd_create_program(context, HD_FROM_BINARY, num_devices, device_list, &program);
    if (!status)
        status = HD_FAIL(CL_INVALID_VALUE, "the devices have no built-in kernels");
    return hd_finish(program, status, errcode_ret);
}

cl_int clRetainProgram(cl_program program) {
    HD_ENTER();
    return hd_retain(program, HD_PROGRAM);
}

cl_int clReleaseProgram(cl_program program) {
    HD_ENTER();
    return hd_release(program, HD_PROGRAM);
}

const struct hd_binary *hd_executable(struct hd_program *program, cl_uint index) {
    const struct hd_build *build = &program->builds[index];
    bool usable = build->status == CL_BUILD_SUCCESS || build->status == CL_BUILD_NONE;
    return usable && build->binary &&
                   hd_binary_runs_on(build->binary, &program->devices[index]->driver.config)
               ? build->binary
               : NULL;
}

cl_int hd_any_executable(struct hd_program *program, const struct hd_binary **binary) {
    for (cl_uint i = 0; !program->building && i < program->device_count; i++)
        if ((*binary = hd_executable(program, i)))
            return CL_SUCCESS;
    return HD_FAIL(CL_INVALID_PROGRAM_EXECUTABLE, "the program has not been built");
}

static cl_int answer_kernel_names(struct hd_query query, const struct hd_binary *binary) {
    size_t size = 1;
    for (size_t i = 0; i < binary->kernels_count; i++)
        size += strlen(hd_binary_string(binary, binary->kernels[i].name)) + 1;
    char *names = calloc(size, 1), *end = names;
    if (!names)
        return HD_OUT_OF_MEMORY;
    for (size_t i = 0; i < binary->kernels_count; i++)
        end = stpcpy(stpcpy(end, i ? ";" : ""), hd_binary_string(binary, binary->kernels[i].name));
    cl_int status = hd_answer_text(query, names);
    free(names);
    return status;
}

static cl_int answer_binaries(struct hd_query query, struct hd_program *program, bool sizes_only) {
    size_t sizes[HD_MAX_DEVICES] = {0};
    for (cl_uint i = 0; i < program->device_count; i++)
        if (program->builds[i].binary)
            sizes[i] = program->builds[i].binary->file.size;
    if (sizes_only)
        return hd_answer(query, sizes, program->device_count * sizeof *sizes);
    /* The application supplies the pointers, so the answer is what it gave. */
    uint8_t *places[HD_MAX_DEVICES] = {NULL};
    size_t size = program->device_count * sizeof *places;
    if (query.value && query.capacity >= size)
        memcpy(places, query.value, size);
    for (cl_uint i = 0; i < program->device_count; i++)
        if (places[i] && sizes[i])
            memcpy(places[i], program->builds[i].binary->file.data, sizes[i]);
    return hd_answer(query, places, size);
}

static cl_int answer_program(struct hd_query query, struct hd_program *program,
                             cl_program_info name) {
    const struct hd_binary *binary = NULL;
    cl_int status;
    switch (name) {
    case CL_PROGRAM_REFERENCE_COUNT:
        return HD_ANSWER(query, cl_uint, program->object.references);
    case CL_PROGRAM_CONTEXT:
        return HD_ANSWER(query, cl_context, hd_handle(program->object.context));
    case CL_PROGRAM_NUM_DEVICES:
        return HD_ANSWER(query, cl_uint, program->device_count);
    case CL_PROGRAM_DEVICES:
        return hd_answer(query, program->devices, program->device_count * sizeof(cl_device_id));
    case CL_PROGRAM_SOURCE:
        return hd_answer_text(query, (const char *)program->source.data);
    case CL_PROGRAM_IL:
        return hd_answer(query, NULL, 0);
    case CL_PROGRAM_BINARY_SIZES:
    case CL_PROGRAM_BINARIES:
        return answer_binaries(query, program, name == CL_PROGRAM_BINARY_SIZES);
    case CL_PROGRAM_NUM_KERNELS:
        status = hd_any_executable(program, &binary);
        return status ? status : HD_ANSWER(query, size_t, binary->kernels_count);
    case CL_PROGRAM_KERNEL_NAMES:
        status = hd_any_executable(program, &binary);
        return status ? status : answer_kernel_names(query, binary);
    case CL_PROGRAM_SCOPE_GLOBAL_CTORS_PRESENT:
    case CL_PROGRAM_SCOPE_GLOBAL_DTORS_PRESENT:
        status = hd_any_executable(program, &binary);
        return status ? status : HD_ANSWER(query, cl_bool, CL_FALSE);
    default:
        return hd_unknown_query(name);
    }
}

cl_int clGetProgramInfo(cl_program program, cl_program_info param_name, size_t param_value_size,
                        void *param_value, size_t *param_value_size_ret) {
    HD_ENTER();
    struct hd_query query = {param_value_size, param_value, param_value_size_ret};
    struct hd_program *found;
    cl_int status = HD_FIND(found, program, HD_PROGRAM);
    if (status)
        return status;
    pthread_mutex_lock(&found->lock);
    status = answer_program(query, found, param_name);
    pthread_mutex_unlock(&found->lock);
    return status;
}

static cl_int answer_build(struct hd_query query, const struct hd_build *build,
                           cl_program_build_info name) {
    static const cl_program_binary_type types[] = {
        [HD_BINARY_OBJECT] = CL_PROGRAM_BINARY_TYPE_COMPILED_OBJECT,
        [HD_BINARY_LIBRARY] = CL_PROGRAM_BINARY_TYPE_LIBRARY,
        [HD_BINARY_EXECUTABLE] = CL_PROGRAM_BINARY_TYPE_EXECUTABLE};
    switch (name) {
    case CL_PROGRAM_BUILD_STATUS:
        return HD_ANSWER(query, cl_build_status, build->status);
    case CL_PROGRAM_BUILD_OPTIONS:
        return hd_answer_text(query, build->options);
    case CL_PROGRAM_BUILD_LOG:
        return hd_answer_text(query, build->log);
    case CL_PROGRAM_BINARY_TYPE:
        return HD_ANSWER(query, cl_program_binary_type,
                         build->binary ? types[build->binary->program.kind]
                                       : CL_PROGRAM_BINARY_TYPE_NONE);
    case CL_PROGRAM_BUILD_GLOBAL_VARIABLE_TOTAL_SIZE:
        return HD_ANSWER(query, size_t, 0);
    default:
        return hd_unknown_query(name);
    }
}

cl_int clGetProgramBuildInfo(cl_program program, cl_device_id device,
                             cl_program_build_info param_name, size_t param_value_size,
                             void *param_value, size_t *param_value_size_ret) {
    HD_ENTER();
    struct hd_query query = {param_value_size, param_value, param_value_size_ret};
    struct hd_program *found;
    cl_int status = HD_FIND(found, program, HD_PROGRAM);
    if (status)
        return status;
    int index = hd_find_device(found->devices, found->device_count, device);
    if (index < 0)
        return HD_FAIL(CL_INVALID_DEVICE, "%p is not a device of the program", (void *)device);
    pthread_mutex_lock(&found->lock);
    status = answer_build(query, &found->builds[index], param_name);
    pthread_mutex_unlock(&found->lock);
    return status;
}

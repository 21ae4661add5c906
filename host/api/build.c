/* Building, compiling and linking. Each ends on the caller's thread, before its callback. */
#include "host/api/program.h"
#include "host/base/settings.h"
#include "host/program/compiler.h"

struct request {
    enum hd_step step;
    cl_uint device_count;
    const cl_device_id *devices; /* NULL for all of the program's */
    const char *options;
    cl_uint input_count;
    const cl_program *input_handles; /* Headers, or objects to link */
    const char **header_names;
    hd_build_callback notify;
    void *user_data;
    struct hd_program **inputs; /* Set by check_request, and freed by its caller */
};

static const struct {
    cl_int failure, bad_options;
} codes[] = {
    [HD_STEP_BUILD] = {CL_BUILD_PROGRAM_FAILURE, CL_INVALID_BUILD_OPTIONS},
    [HD_STEP_COMPILE] = {CL_COMPILE_PROGRAM_FAILURE, CL_INVALID_COMPILER_OPTIONS},
    [HD_STEP_LINK] = {CL_LINK_PROGRAM_FAILURE, CL_INVALID_LINKER_OPTIONS},
};

static bool wants_device(const struct request *request, cl_device_id device) {
    return !request->devices ||
           hd_find_device(request->devices, request->device_count, device) >= 0;
}

/* Copies a program's object or library for a device, if it has one. */
static bool copy_object(struct hd_program *program, cl_device_id device, struct hd_bytes *copy) {
    int index = hd_find_device(program->devices, program->device_count, device);
    pthread_mutex_lock(&program->lock);
    const struct hd_binary *binary =
        index < 0 || program->building ? NULL : program->builds[index].binary;
    bool copied = binary && binary->program.kind != HD_BINARY_EXECUTABLE &&
                  (!copy || hd_copy_bytes(copy, binary->file.data, binary->file.size));
    pthread_mutex_unlock(&program->lock);
    return copied;
}

static cl_uint count_objects(const struct request *request, cl_device_id device) {
    cl_uint count = 0;
    for (cl_uint i = 0; i < request->input_count; i++)
        count += copy_object(request->inputs[i], device, NULL);
    return count;
}

static struct hd_compiler_result compile(struct hd_program *program, cl_uint index,
                                         const struct request *request) {
    cl_device_id device = program->devices[index];
    const struct hd_binary *old = program->builds[index].binary;
    bool from_binary = program->origin == HD_FROM_BINARY;
    struct hd_compiler_file *files = calloc(request->input_count + 1, sizeof *files);
    bool ready = files != NULL;
    for (cl_uint i = 0; ready && i < request->input_count; i++) {
        if (request->step == HD_STEP_LINK)
            ready = copy_object(request->inputs[i], device, &files[i].contents);
        else
            files[i] =
                (struct hd_compiler_file){request->header_names[i], request->inputs[i]->source};
    }
    struct hd_compiler_job job = {.step = request->step,
                                  .target = &device->driver.config,
                                  .options = request->options,
                                  .input = from_binary ? old->file : program->source,
                                  .files = files,
                                  .file_count = request->input_count};
    struct hd_compiler_result result = {.status = HD_CC_FAILURE};
    if (ready)
        result = hd_run_compiler(&job);
    for (cl_uint i = 0; files && request->step == HD_STEP_LINK && i < request->input_count; i++)
        free(files[i].contents.data);
    free(files);
    return result;
}

static cl_int build_for_device(struct hd_program *program, cl_uint index,
                               const struct request *request) {
    struct hd_build *build = &program->builds[index];
    bool from_binary = program->origin == HD_FROM_BINARY;
    struct hd_compiler_result result = {.status = HD_CC_SUCCESS};
    if (!from_binary || hd_binary_is_checked(build->binary) != hd_checking() ||
        !hd_binary_runs_on(build->binary, &program->devices[index]->driver.config))
        result = compile(program, index, request);

    pthread_mutex_lock(&program->lock);
    if (result.binary || !from_binary) {
        hd_binary_drop(build->binary);
        build->binary = result.binary;
    }
    free(build->options);
    free(build->log);
    build->options = strdup(request->options);
    build->log = result.log;
    build->status = result.status == HD_CC_SUCCESS ? CL_BUILD_SUCCESS : CL_BUILD_ERROR;
    pthread_mutex_unlock(&program->lock);

    if (result.status == HD_CC_SUCCESS)
        return CL_SUCCESS;
    hd_explain("the build failed", "%s", result.log ? result.log : "the host is out of memory");
    if (result.status == HD_CC_BAD_BINARY && from_binary)
        return CL_INVALID_BINARY;
    return result.status == HD_CC_BAD_OPTIONS ? codes[request->step].bad_options
                                              : codes[request->step].failure;
}

/* Claims the program, and marks the devices to build for. */
static bool begin(struct hd_program *program, const struct request *request,
                  bool chosen[HD_MAX_DEVICES]) {
    for (cl_uint i = 0; i < program->device_count; i++)
        chosen[i] = request->step == HD_STEP_LINK ? count_objects(request, program->devices[i]) > 0
                                                  : wants_device(request, program->devices[i]);
    pthread_mutex_lock(&program->lock);
    bool available = !program->building && !program->kernel_count;
    for (cl_uint i = 0; available && i < program->device_count; i++)
        if (chosen[i])
            program->builds[i].status = CL_BUILD_IN_PROGRESS;
    program->building |= available;
    pthread_mutex_unlock(&program->lock);
    return available;
}

static cl_int carry_out(struct hd_program *program, struct request request) {
    bool chosen[HD_MAX_DEVICES] = {false};
    struct hd_callback *callback = NULL;
    if (request.notify &&
        !(callback = hd_new_callback((struct hd_callback){HD_ON_BUILD,
                                                          {.build = request.notify},
                                                          hd_handle(program),
                                                          .user_data = request.user_data})))
        return HD_OUT_OF_MEMORY;
    if (!begin(program, &request, chosen)) {
        free(callback);
        return HD_FAIL(CL_INVALID_OPERATION, "the program has kernels, or is being built");
    }
    if (!request.options)
        request.options = "";
    cl_int status = CL_SUCCESS;
    for (cl_uint i = 0; i < program->device_count; i++) {
        cl_int built = chosen[i] ? build_for_device(program, i, &request) : CL_SUCCESS;
        status = status ? status : built;
    }
    pthread_mutex_lock(&program->lock);
    program->building = false;
    pthread_mutex_unlock(&program->lock);
    if (callback) {
        callback->kept = hd_keep_handle(program);
        hd_call_back(callback);
    }
    return status;
}

static cl_int validate_request(struct hd_program *program, struct request *request) {
    if (!request->devices != !request->device_count ||
        !request->input_handles != !request->input_count)
        return HD_FAIL(CL_INVALID_VALUE, "a list and its length disagree");
    if (request->user_data && !request->notify)
        return HD_FAIL(CL_INVALID_VALUE, "there is user data, but no callback");
    for (cl_uint i = 0; i < request->device_count; i++)
        if (hd_find_device(program->devices, program->device_count, request->devices[i]) < 0)
            return HD_FAIL(CL_INVALID_DEVICE, "device %u of the list is not the program's", i);
    if (request->input_count &&
        !(request->inputs = calloc(request->input_count, sizeof *request->inputs)))
        return HD_OUT_OF_MEMORY;
    cl_int status = CL_SUCCESS;
    for (cl_uint i = 0; !status && i < request->input_count; i++)
        status = HD_FIND(request->inputs[i], request->input_handles[i], HD_PROGRAM);
    return status;
}

cl_int clBuildProgram(cl_program program, cl_uint num_devices, const cl_device_id *device_list,
                      const char *options, hd_build_callback pfn_notify, void *user_data) {
    HD_ENTER();
    struct request request = {HD_STEP_BUILD, num_devices,          device_list,
                              options,       .notify = pfn_notify, .user_data = user_data};
    struct hd_program *found;
    cl_int status = HD_FIND(found, program, HD_PROGRAM);
    if (status || (status = validate_request(found, &request)))
        return status;
    if (found->origin == HD_FROM_LINK)
        return HD_FAIL(CL_INVALID_OPERATION, "a linked program cannot be built");
    return carry_out(found, request);
}

static cl_int validate_compile(struct hd_program *program, struct request *request) {
    if (!request->header_names != !request->input_count)
        return HD_FAIL(CL_INVALID_VALUE, "the headers' names and their number disagree");
    cl_int status = validate_request(program, request);
    if (status)
        return status;
    for (cl_uint i = 0; i < request->input_count; i++)
        if (!request->header_names[i] || request->inputs[i]->origin != HD_FROM_SOURCE)
            return HD_FAIL(CL_INVALID_VALUE, "header %u has no name, or no source", i);
    if (program->origin != HD_FROM_SOURCE)
        return HD_FAIL(CL_INVALID_OPERATION, "the program has no source");
    return CL_SUCCESS;
}

cl_int clCompileProgram(cl_program program, cl_uint num_devices, const cl_device_id *device_list,
                        const char *options, cl_uint num_input_headers,
                        const cl_program *input_headers, const char **header_include_names,
                        hd_build_callback pfn_notify, void *user_data) {
    HD_ENTER();
    struct request request = {
        HD_STEP_COMPILE,       num_devices,   device_list,          options,
        num_input_headers,     input_headers, header_include_names, pfn_notify,
        .user_data = user_data};
    struct hd_program *found;
    cl_int status = HD_FIND(found, program, HD_PROGRAM);
    if (!status && !(status = validate_compile(found, &request)))
        status = carry_out(found, request);
    free(request.inputs);
    return status;
}

static cl_int validate_link(struct hd_program *program, struct request *request) {
    cl_int status = validate_request(program, request);
    if (status)
        return status;
    if (!request->input_count)
        return HD_FAIL(CL_INVALID_VALUE, "there is nothing to link");
    bool any = false;
    for (cl_uint i = 0; i < program->device_count; i++) {
        cl_uint count = count_objects(request, program->devices[i]);
        if (count && count != request->input_count)
            return HD_FAIL(CL_INVALID_OPERATION, "only %u of %u inputs are compiled for device %u",
                           count, request->input_count, i);
        any |= count > 0;
    }
    return any ? CL_SUCCESS : HD_FAIL(CL_INVALID_OPERATION, "no input is an object or a library");
}

cl_program clLinkProgram(cl_context context, cl_uint num_devices, const cl_device_id *device_list,
                         const char *options, cl_uint num_input_programs,
                         const cl_program *input_programs, hd_build_callback pfn_notify,
                         void *user_data, cl_int *errcode_ret) {
    HD_ENTER();
    struct request request = {HD_STEP_LINK, num_devices,        device_list,
                              options,      num_input_programs, input_programs,
                              NULL,         pfn_notify,         .user_data = user_data};
    struct hd_program *program = NULL;
    cl_int status = hd_create_program(context, HD_FROM_LINK, num_devices, device_list, &program);
    if (status)
        return hd_finish(program, status, errcode_ret);
    /* The callback may release the program. */
    cl_program handle = hd_handle(program);
    if (!(status = validate_link(program, &request)))
        status = carry_out(program, request);
    free(request.inputs);
    /* The program of a failed link is how the application gets the log. */
    hd_result(NULL, status, errcode_ret);
    if (!status || status == CL_LINK_PROGRAM_FAILURE)
        return handle;
    hd_release(handle, HD_PROGRAM);
    return NULL;
}

/* Creating kernels, and setting their arguments. */
#include "host/api/memory.h"
#include "host/api/program.h"
#include "host/base/text.h"

#include <inttypes.h>

static void destroy_kernel(void *object) {
    struct hd_kernel *kernel = object;
    pthread_mutex_lock(&kernel->program->lock);
    kernel->program->kernel_count--;
    pthread_mutex_unlock(&kernel->program->lock);
    free(kernel->identity);
    free(kernel->bindings);
    free(kernel->values.data);
}

bool hd_kernel_on(struct hd_kernel *kernel, cl_device_id device, struct hd_launch *launch) {
    struct hd_program *program = kernel->program;
    int index = hd_find_device(program->devices, program->device_count, device);
    launch->binary = index < 0 ? NULL : hd_executable(program, (cl_uint)index);
    if (launch->binary == kernel->binary)
        launch->kernel = kernel->entry;
    else if (launch->binary)
        launch->kernel = hd_binary_find_kernel(
            launch->binary, hd_binary_string(kernel->binary, kernel->entry->name));
    return launch->binary && launch->kernel;
}

/* Whether every device for which the program is built has the kernel, with the same arguments. */
static bool same_everywhere(struct hd_kernel *kernel) {
    struct hd_program *program = kernel->program;
    struct hd_binary_range range = kernel->entry->arguments;
    for (cl_uint i = 0; i < program->device_count; i++) {
        struct hd_launch other = {0};
        if (!hd_executable(program, i))
            continue;
        if (!hd_kernel_on(kernel, program->devices[i], &other) ||
            other.kernel->arguments.count != range.count)
            return false;
        for (size_t a = 0; a < range.count; a++)
            if (hd_declared_argument(&other, a)->kind != hd_kernel_argument(kernel, a)->kind ||
                hd_declared_argument(&other, a)->size != hd_kernel_argument(kernel, a)->size)
                return false;
    }
    return true;
}

/* A kernel that is not yet any of the program's, but keeps its binaries from changing. */
static cl_int attach(struct hd_program *program, struct hd_kernel **result) {
    struct hd_kernel *kernel = *result =
        hd_create(sizeof *kernel, HD_KERNEL, program, destroy_kernel);
    if (!kernel)
        return HD_OUT_OF_MEMORY;
    kernel->program = program;
    pthread_mutex_lock(&program->lock);
    program->kernel_count++;
    cl_int status = hd_any_executable(program, &kernel->binary);
    pthread_mutex_unlock(&program->lock);
    return status;
}

static cl_int set_entry(struct hd_kernel *kernel, const struct hd_binary_kernel *entry) {
    const char *name = hd_binary_string(kernel->binary, entry->name);
    kernel->entry = entry;
    if (!same_everywhere(kernel))
        return HD_FAIL(CL_INVALID_KERNEL_DEFINITION, "kernel %s differs between devices", name);
    kernel->bindings = calloc(kernel->entry->arguments.count + 1, sizeof *kernel->bindings);
    for (size_t i = 0; kernel->bindings && i < kernel->entry->arguments.count; i++) {
        kernel->bindings[i].value_offset = kernel->values.size;
        kernel->values.size += hd_kernel_argument(kernel, i)->size;
    }
    kernel->values.data = calloc(kernel->values.size + 1, 1);
    kernel->identity = hd_format("%s %" PRIx64, name, kernel->program->source_hash);
    return kernel->bindings && kernel->values.data && kernel->identity ? CL_SUCCESS
                                                                       : HD_OUT_OF_MEMORY;
}

static cl_int create_named(cl_program handle, const char *name, struct hd_kernel **result) {
    struct hd_program *program;
    cl_int status = HD_FIND(program, handle, HD_PROGRAM);
    if (status || (status = attach(program, result)))
        return status;
    if (!name)
        return HD_FAIL(CL_INVALID_VALUE, "the kernel's name is NULL");
    const struct hd_binary_kernel *entry = hd_binary_find_kernel((*result)->binary, name);
    if (!entry)
        return HD_DECLINE(CL_INVALID_KERNEL_NAME, "the program has no kernel `%s`", name);
    return set_entry(*result, entry);
}

cl_kernel clCreateKernel(cl_program program, const char *kernel_name, cl_int *errcode_ret) {
    HD_ENTER();
    struct hd_kernel *kernel = NULL;
    cl_int status = create_named(program, kernel_name, &kernel);
    return hd_finish(kernel, status, errcode_ret);
}

static cl_int create_all(struct hd_program *program, const struct hd_binary *binary,
                         cl_uint capacity, cl_kernel *kernels, cl_uint *count_ret) {
    if (kernels && capacity < binary->kernels_count)
        return HD_FAIL(CL_INVALID_VALUE, "there are %zu kernels, and there is room for %u",
                       binary->kernels_count, capacity);
    cl_uint count = 0;
    for (size_t i = 0; i < binary->kernels_count; i++) {
        struct hd_kernel *kernel = NULL;
        cl_int status = attach(program, &kernel);
        if (!status)
            status = set_entry(kernel, &binary->kernels[i]);
        if (kernels && !status)
            kernels[count] = hd_handle(kernel);
        else
            hd_let_handle_go(kernel);
        if (status && status != CL_INVALID_KERNEL_DEFINITION) {
            while (kernels && count)
                hd_release(kernels[--count], HD_KERNEL);
            return status;
        }
        count += !status;
    }
    if (count_ret)
        *count_ret = count;
    return CL_SUCCESS;
}

cl_int clCreateKernelsInProgram(cl_program program, cl_uint num_kernels, cl_kernel *kernels,
                                cl_uint *num_kernels_ret) {
    HD_ENTER();
    struct hd_program *found;
    struct hd_kernel *anchor = NULL;
    cl_int status = HD_FIND(found, program, HD_PROGRAM);
    if (!status && !(status = attach(found, &anchor)))
        status = create_all(found, anchor->binary, num_kernels, kernels, num_kernels_ret);
    hd_let_handle_go(anchor);
    return status;
}

cl_kernel clCloneKernel(cl_kernel source_kernel, cl_int *errcode_ret) {
    HD_ENTER();
    struct hd_kernel *source, *kernel = NULL;
    cl_int status = HD_FIND(source, source_kernel, HD_KERNEL);
    if (!status && !(status = attach(source->program, &kernel)) &&
        !(status = set_entry(kernel, source->entry))) {
        memcpy(kernel->bindings, source->bindings,
               source->entry->arguments.count * sizeof *kernel->bindings);
        memcpy(kernel->values.data, source->values.data, kernel->values.size);
    }
    return hd_finish(kernel, status, errcode_ret);
}

cl_int clRetainKernel(cl_kernel kernel) {
    HD_ENTER();
    return hd_retain(kernel, HD_KERNEL);
}

cl_int clReleaseKernel(cl_kernel kernel) {
    HD_ENTER();
    return hd_release(kernel, HD_KERNEL);
}

static cl_int validate_image(struct hd_kernel *kernel, const struct hd_binary_argument *declared,
                             struct hd_memory *image) {
    /* From CL_MEM_OBJECT_IMAGE2D upwards. */
    static const char *const type_names[] = {"image2d_t", "image3d_t",       "image2d_array_t",
                                             "image1d_t", "image1d_array_t", "image1d_buffer_t"};
    const char *wanted = hd_binary_string(kernel->binary, declared->type_name);
    const char *given = type_names[image->type - CL_MEM_OBJECT_IMAGE2D];
    /* The name of a typedef says nothing. */
    for (size_t i = 0; i < HD_COUNT(type_names); i++)
        if (strcmp(wanted, type_names[i]) == 0 && strcmp(wanted, given) != 0)
            return HD_FAIL(CL_INVALID_MEM_OBJECT, "the argument is an %s, not an %s", wanted,
                           given);
    if ((declared->access == HD_ACCESS_READ_ONLY && image->flags & CL_MEM_WRITE_ONLY) ||
        (declared->access == HD_ACCESS_WRITE_ONLY && image->flags & CL_MEM_READ_ONLY))
        return HD_FAIL(CL_INVALID_ARG_VALUE, "the image's flags forbid the kernel's access");
    return CL_SUCCESS;
}

static cl_int bind_memory(struct hd_kernel *kernel, const struct hd_binary_argument *declared,
                          const void *value, struct hd_binding *binding) {
    bool wants_image = declared->kind == HD_ARGUMENT_IMAGE;
    cl_mem handle = NULL;
    if (value)
        memcpy(&handle, value, sizeof(cl_mem));
    if (handle || wants_image) {
        struct hd_memory *memory = hd_lookup(handle, HD_MEMORY);
        if (!memory || memory->object.context != kernel->object.context ||
            hd_is_image_type(memory->type) != wants_image)
            return HD_FAIL(CL_INVALID_MEM_OBJECT,
                           "%p is not %s of the kernel's context, or has been released",
                           (void *)handle, wants_image ? "an image" : "a buffer");
        cl_int status = wants_image ? validate_image(kernel, declared, memory) : CL_SUCCESS;
        if (status)
            return status;
    }
    binding->memory = handle;
    return CL_SUCCESS;
}

static cl_int bind_sampler(struct hd_kernel *kernel, const void *value,
                           struct hd_binding *binding) {
    cl_sampler handle = NULL;
    if (value)
        memcpy(&handle, value, sizeof(cl_sampler));
    struct hd_sampler *sampler = hd_lookup(handle, HD_SAMPLER);
    if (!sampler || sampler->object.context != kernel->object.context)
        return HD_FAIL(CL_INVALID_SAMPLER,
                       "%p is not a sampler of the kernel's context, or has been released",
                       (void *)handle);
    binding->number = hd_sampler_bits(sampler);
    return CL_SUCCESS;
}

static cl_int bind_argument(struct hd_kernel *kernel, cl_uint index, size_t size,
                            const void *value) {
    const struct hd_binary_argument *declared = hd_kernel_argument(kernel, index);
    struct hd_binding *binding = &kernel->bindings[index];
    bool is_local = declared->kind == HD_ARGUMENT_LOCAL;
    bool needs_value = declared->kind == HD_ARGUMENT_VALUE || declared->kind == HD_ARGUMENT_IMAGE;
    if (is_local ? value != NULL : !value && needs_value)
        return HD_FAIL(CL_INVALID_ARG_VALUE, "the value of argument %u must%s be NULL", index,
                       is_local ? "" : " not");
    if (is_local) {
        if (!size)
            return HD_FAIL(CL_INVALID_ARG_SIZE, "local argument %u has no size", index);
        binding->number = size;
        return CL_SUCCESS;
    }
    size_t wanted = declared->kind == HD_ARGUMENT_VALUE ? declared->size : sizeof(void *);
    if (size != wanted)
        return HD_FAIL(CL_INVALID_ARG_SIZE, "argument %u (%s) takes %zu bytes, not %zu", index,
                       hd_binary_string(kernel->binary, declared->type_name), wanted, size);
    if (declared->kind == HD_ARGUMENT_SAMPLER)
        return bind_sampler(kernel, value, binding);
    if (declared->kind != HD_ARGUMENT_VALUE)
        return bind_memory(kernel, declared, value, binding);
    memcpy(kernel->values.data + binding->value_offset, value, size);
    return CL_SUCCESS;
}

cl_int hd_find_kernel_with(cl_kernel handle, cl_uint index, struct hd_kernel **kernel) {
    cl_int status = HD_FIND(*kernel, handle, HD_KERNEL);
    if (!status && index >= (*kernel)->entry->arguments.count)
        return HD_FAIL(CL_INVALID_ARG_INDEX, "there is no argument %u among %u", index,
                       (*kernel)->entry->arguments.count);
    return status;
}

cl_int clSetKernelArg(cl_kernel kernel, cl_uint arg_index, size_t arg_size, const void *arg_value) {
    HD_ENTER();
    struct hd_kernel *found;
    cl_int status = hd_find_kernel_with(kernel, arg_index, &found);
    if (!status && !(status = bind_argument(found, arg_index, arg_size, arg_value)))
        found->bindings[arg_index].is_set = true;
    return status;
}

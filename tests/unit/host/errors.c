/* The specification's error codes. Linked with the library itself, so no loader answers for it. */
#include "tests/unit/host/fixture.h"

static void platform_and_devices(void) {
    cl_uint count = 7;
    char small[2];
    CHECK_EQ(clGetPlatformIDs(0, NULL, NULL), CL_INVALID_VALUE);
    CHECK_EQ(clGetPlatformInfo(gpu.platform, CL_PLATFORM_NAME, 2, small, NULL), CL_INVALID_VALUE);
    CHECK_EQ(clGetPlatformInfo((void *)gpu.device, CL_PLATFORM_NAME, 0, 0, 0), CL_INVALID_PLATFORM);
    CHECK_EQ(clGetDeviceIDs(gpu.platform, CL_DEVICE_TYPE_CPU, 0, NULL, &count),
             CL_DEVICE_NOT_FOUND);
    CHECK_EQ(count, 0);
    CHECK_EQ(clGetDeviceIDs(gpu.platform, 0, 0, NULL, &count), CL_INVALID_DEVICE_TYPE);
    CHECK_EQ(clGetDeviceInfo(gpu.device, 0x1234, 0, NULL, NULL), CL_INVALID_VALUE);
    CHECK_EQ(clRetainDevice(NULL), CL_INVALID_DEVICE);
}

static void contexts_and_queues(void) {
    cl_context_properties twice[] = {CL_CONTEXT_PLATFORM, (cl_context_properties)gpu.platform,
                                     CL_CONTEXT_PLATFORM, (cl_context_properties)gpu.platform, 0};
    cl_context_properties foreign[] = {CL_CONTEXT_PLATFORM, 1, 0};
    CHECK_REFUSED(clCreateContext(twice, 1, &gpu.device, 0, 0, &created), CL_INVALID_PROPERTY);
    CHECK_REFUSED(clCreateContext(foreign, 1, &gpu.device, 0, 0, &created), CL_INVALID_PLATFORM);
    CHECK_REFUSED(clCreateContext(NULL, 1, &gpu.device, NULL, &gpu, &created), CL_INVALID_VALUE);
    CHECK_REFUSED(clCreateContextFromType(NULL, CL_DEVICE_TYPE_CPU, NULL, NULL, &created),
                  CL_DEVICE_NOT_FOUND);
    CHECK_REFUSED(clCreateCommandQueue(gpu.context, NULL, 0, &created), CL_INVALID_DEVICE);
    CHECK_REFUSED(clCreateCommandQueue(gpu.context, gpu.device, 1 << 20, &created),
                  CL_INVALID_VALUE);
    CHECK_REFUSED(clCreateCommandQueue(gpu.context, gpu.device,
                                       CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE, &created),
                  CL_INVALID_QUEUE_PROPERTIES);
    cl_queue_properties on_device[] = {CL_QUEUE_PROPERTIES, CL_QUEUE_ON_DEVICE, 0};
    CHECK_REFUSED(clCreateCommandQueueWithProperties(gpu.context, gpu.device, on_device, &created),
                  CL_INVALID_VALUE);
    on_device[1] |= CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE;
    CHECK_REFUSED(clCreateCommandQueueWithProperties(gpu.context, gpu.device, on_device, &created),
                  CL_INVALID_QUEUE_PROPERTIES);
}

static void buffers(void) {
    char bytes[256];
    size_t largest = INFO(cl_ulong, clGetDeviceInfo, gpu.device, CL_DEVICE_MAX_MEM_ALLOC_SIZE);
    cl_context context = gpu.context;
    CHECK_REFUSED(clCreateBuffer(context, 0, 0, NULL, &created), CL_INVALID_BUFFER_SIZE);
    CHECK_REFUSED(clCreateBuffer(context, 0, largest + 1, NULL, &created), CL_INVALID_BUFFER_SIZE);
    CHECK_REFUSED(clCreateBuffer(context, 0, 4, bytes, &created), CL_INVALID_HOST_PTR);
    CHECK_REFUSED(clCreateBuffer(context, CL_MEM_READ_ONLY | CL_MEM_WRITE_ONLY, 4, NULL, &created),
                  CL_INVALID_VALUE);

    cl_mem buffer = CREATE(
        clCreateBuffer(context, CL_MEM_READ_ONLY | CL_MEM_HOST_WRITE_ONLY, 256, 0, &created));
    cl_command_queue queue = gpu.queue;
    CHECK_EQ(clEnqueueWriteBuffer(queue, buffer, 1, 255, 2, bytes, NO_EVENTS), CL_INVALID_VALUE);
    CHECK_EQ(clEnqueueWriteBuffer(queue, buffer, 1, SIZE_MAX, 2, bytes, NO_EVENTS),
             CL_INVALID_VALUE);
    CHECK_EQ(clEnqueueWriteBuffer(queue, buffer, 1, 0, 2, NULL, NO_EVENTS), CL_INVALID_VALUE);
    CHECK_EQ(clEnqueueReadBuffer(queue, buffer, 1, 0, 2, bytes, NO_EVENTS), CL_INVALID_OPERATION);
    CHECK_EQ(clEnqueueCopyBuffer(queue, buffer, buffer, 0, 7, 8, NO_EVENTS), CL_MEM_COPY_OVERLAP);
    CHECK_EQ(clEnqueueCopyBuffer(queue, buffer, buffer, 7, 7, 0, NO_EVENTS), CL_SUCCESS);
    CHECK_EQ(clEnqueueFillBuffer(queue, buffer, bytes, 3, 0, 6, NO_EVENTS), CL_INVALID_VALUE);
    CHECK_EQ(clEnqueueFillBuffer(queue, buffer, bytes, 4, 2, 8, NO_EVENTS), CL_INVALID_VALUE);
    CHECK_EQ(clEnqueueUnmapMemObject(queue, buffer, bytes, NO_EVENTS), CL_INVALID_VALUE);
    CHECK_REFUSED(clEnqueueMapBuffer(queue, buffer, 1, CL_MAP_READ, 0, 4, NO_EVENTS, &created),
                  CL_INVALID_OPERATION);
    CHECK_EQ(clEnqueueWriteBufferRect(queue, buffer, 1, SIZES(0, SIZE_MAX / 8), SIZES(0),
                                      SIZES(16, 2, 1), 0, 0, 0, 0, bytes, NO_EVENTS),
             CL_INVALID_VALUE);

    const cl_buffer_create_type region = CL_BUFFER_CREATE_TYPE_REGION;
    CHECK_REFUSED(clCreateSubBuffer(buffer, 0, region, SIZES(4, 4), &created),
                  CL_MISALIGNED_SUB_BUFFER_OFFSET);
    CHECK_REFUSED(clCreateSubBuffer(buffer, 0, region, SIZES(128, 129), &created),
                  CL_INVALID_VALUE);
    CHECK_REFUSED(clCreateSubBuffer(buffer, CL_MEM_READ_WRITE, region, SIZES(0, 4), &created),
                  CL_INVALID_VALUE);
    CHECK_EQ(clReleaseMemObject(buffer), CL_SUCCESS);
    CHECK_EQ(clReleaseMemObject(buffer), CL_INVALID_MEM_OBJECT);
}

static void *map(cl_mem buffer, cl_map_flags flags, size_t offset, size_t size) {
    return clEnqueueMapBuffer(gpu.queue, buffer, CL_TRUE, flags, offset, size, NO_EVENTS, &created);
}

static void a_byte_has_one_map_for_writing(void) {
    cl_mem buffer = gpu_buffer(&gpu, NULL, 256);
    cl_mem part = CREATE(
        clCreateSubBuffer(buffer, 0, CL_BUFFER_CREATE_TYPE_REGION, SIZES(128, 128), &created));
    void *mapped = CREATE(map(buffer, CL_MAP_WRITE, 100, 32));
    CHECK_REFUSED(map(buffer, CL_MAP_WRITE_INVALIDATE_REGION, 0, 101), CL_INVALID_OPERATION);
    CHECK_REFUSED(map(part, CL_MAP_READ | CL_MAP_WRITE, 3, 1), CL_INVALID_OPERATION);
    CHECK(map(part, CL_MAP_WRITE, 4, 4));
    CHECK(map(buffer, CL_MAP_READ, 0, 8) && map(buffer, CL_MAP_READ, 4, 8));
    CHECK_EQ(INFO(cl_uint, clGetMemObjectInfo, part, CL_MEM_MAP_COUNT), 1);
    REQUIRE_CL(clEnqueueUnmapMemObject(gpu.queue, buffer, mapped, NO_EVENTS));
    CHECK_REFUSED(map(buffer, CL_MAP_WRITE, 100, 33), CL_INVALID_OPERATION);
    REQUIRE_CL(clReleaseMemObject(part));
    CHECK(map(buffer, CL_MAP_WRITE, 100, 33));
}

static void objects_of_another_context(void) {
    struct gpu other = gpu_open(NULL);
    cl_mem buffer = gpu_buffer(&other, NULL, 4);
    cl_event event = CREATE(clCreateUserEvent(other.context, &created));
    cl_kernel kernel = build_kernel(add_source, NULL);
    cl_uint word;
    CHECK_EQ(clEnqueueReadBuffer(gpu.queue, buffer, 1, 0, 4, &word, NO_EVENTS), CL_INVALID_CONTEXT);
    CHECK_EQ(clEnqueueMarkerWithWaitList(gpu.queue, 1, &event, NULL), CL_INVALID_CONTEXT);
    CHECK_EQ(clEnqueueTask(other.queue, kernel, NO_EVENTS), CL_INVALID_CONTEXT);
    CHECK_EQ(clSetKernelArg(kernel, 0, sizeof buffer, &buffer), CL_INVALID_MEM_OBJECT);
}

static void events(void) {
    cl_event user = CREATE(clCreateUserEvent(gpu.context, &created)), nothing = NULL;
    CHECK_EQ(clEnqueueMarkerWithWaitList(gpu.queue, 1, NULL, NULL), CL_INVALID_EVENT_WAIT_LIST);
    CHECK_EQ(clEnqueueMarkerWithWaitList(gpu.queue, 0, &user, NULL), CL_INVALID_EVENT_WAIT_LIST);
    CHECK_EQ(clEnqueueMarkerWithWaitList(gpu.queue, 1, &nothing, NULL), CL_INVALID_EVENT_WAIT_LIST);
    CHECK_EQ(clWaitForEvents(1, &nothing), CL_INVALID_EVENT);
    CHECK_EQ(clSetUserEventStatus(user, CL_RUNNING), CL_INVALID_VALUE);
    CHECK_EQ(clSetUserEventStatus(user, CL_COMPLETE), CL_SUCCESS);
    CHECK_EQ(clSetUserEventStatus(user, CL_COMPLETE), CL_INVALID_OPERATION);
    CHECK_EQ(clGetEventProfilingInfo(user, CL_PROFILING_COMMAND_END, 0, NULL, NULL),
             CL_PROFILING_INFO_NOT_AVAILABLE);
}

static void programs(void) {
    cl_program program = source_program(add_source);
    CHECK_REFUSED(clCreateKernel(program, "add", &created), CL_INVALID_PROGRAM_EXECUTABLE);
    CHECK_EQ(clGetProgramInfo(program, CL_PROGRAM_SCOPE_GLOBAL_CTORS_PRESENT, 0, NULL, NULL),
             CL_INVALID_PROGRAM_EXECUTABLE);
    CHECK_EQ(clBuildProgram(program, 1, NULL, NULL, NULL, NULL), CL_INVALID_VALUE);
    CHECK_EQ(clBuildProgram(program, 0, NULL, "--no-such", NULL, NULL), CL_INVALID_BUILD_OPTIONS);
    CHECK_REFUSED(clLinkProgram(gpu.context, 0, NULL, NULL, 1, &program, NULL, NULL, &created),
                  CL_INVALID_OPERATION);
    CHECK_EQ(clBuildProgram(program, 0, NULL, NULL, NULL, NULL), CL_SUCCESS);
    CHECK(!INFO(cl_bool, clGetProgramInfo, program, CL_PROGRAM_SCOPE_GLOBAL_CTORS_PRESENT));
    CHECK_REFUSED(clCreateKernel(program, "sub", &created), CL_INVALID_KERNEL_NAME);
    cl_kernel kernel = gpu_kernel(program, "add");
    CHECK_EQ(clGetKernelArgInfo(kernel, 0, CL_KERNEL_ARG_NAME, 0, NULL, NULL),
             CL_KERNEL_ARG_INFO_NOT_AVAILABLE);
    CHECK_EQ(clBuildProgram(program, 0, NULL, NULL, NULL, NULL), CL_INVALID_OPERATION);
    CHECK_EQ(clReleaseKernel(kernel), CL_SUCCESS);
    CHECK_EQ(clBuildProgram(program, 0, NULL, NULL, NULL, NULL), CL_SUCCESS);
}

static cl_int launch(cl_kernel kernel, cl_uint dimensions, const size_t *offset,
                     const size_t *global, const size_t *local) {
    return clEnqueueNDRangeKernel(gpu.queue, kernel, dimensions, offset, global, local, NO_EVENTS);
}

static void arguments_and_ranges(void) {
    cl_kernel kernel = build_kernel("kernel void k(global int *a, local int *b, short c) {}", NULL);
    cl_mem buffer = gpu_buffer(&gpu, NULL, 4);
    cl_int word = 0;
    CHECK_EQ(clSetKernelArg(kernel, 3, 2, &word), CL_INVALID_ARG_INDEX);
    CHECK_EQ(clSetKernelArg(kernel, 2, 4, &word), CL_INVALID_ARG_SIZE);
    CHECK_EQ(clSetKernelArg(kernel, 2, 2, NULL), CL_INVALID_ARG_VALUE);
    CHECK_EQ(clSetKernelArg(kernel, 1, 4, &word), CL_INVALID_ARG_VALUE);
    CHECK_EQ(clSetKernelArg(kernel, 1, 0, NULL), CL_INVALID_ARG_SIZE);
    CHECK_EQ(clSetKernelArg(kernel, 0, sizeof gpu.queue, &gpu.queue), CL_INVALID_MEM_OBJECT);
    gpu_set_buffer(kernel, 0, buffer);
    REQUIRE_CL(clSetKernelArg(kernel, 1, 4, NULL));
    CHECK_EQ(launch(kernel, 1, NULL, SIZES(1), NULL), CL_INVALID_KERNEL_ARGS);
    REQUIRE_CL(clSetKernelArg(kernel, 2, 2, &word));

    size_t most = gpu.max_group_size;
    CHECK_EQ(launch(kernel, 4, NULL, SIZES(1), NULL), CL_INVALID_WORK_DIMENSION);
    CHECK_EQ(launch(kernel, 1, NULL, SIZES(1ul << 32), NULL), CL_INVALID_GLOBAL_WORK_SIZE);
    CHECK_EQ(launch(kernel, 1, SIZES(UINT32_MAX), SIZES(2), NULL), CL_INVALID_GLOBAL_OFFSET);
    CHECK_EQ(launch(kernel, 1, NULL, SIZES(7), SIZES(2)), CL_INVALID_WORK_GROUP_SIZE);
    CHECK_EQ(launch(kernel, 1, NULL, SIZES(7), SIZES(0)), CL_INVALID_WORK_GROUP_SIZE);
    CHECK_EQ(launch(kernel, 2, NULL, SIZES(most, 2), SIZES(most, 2)), CL_INVALID_WORK_GROUP_SIZE);
    CHECK_EQ(launch(kernel, 1, NULL, SIZES(0), NULL), CL_SUCCESS);
    REQUIRE_CL(clReleaseMemObject(buffer));
    CHECK_EQ(launch(kernel, 1, NULL, SIZES(1), NULL), CL_INVALID_KERNEL_ARGS);
}

static void checking_explains_an_error(void) {
    cl_mem buffer = gpu_buffer(&gpu, NULL, 64);
    char bytes[8];
    struct capture capture = capture_begin(STDERR_FILENO);
    clEnqueueReadBuffer(gpu.queue, buffer, CL_TRUE, 61, 8, bytes, NO_EVENTS);
    setenv("HEDDLE_CHECK", "1", 1);
    clEnqueueReadBuffer(gpu.queue, buffer, CL_TRUE, 60, 8, bytes, NO_EVENTS);
    clReleaseKernel(NULL);
    unsetenv("HEDDLE_CHECK");
    char *text = capture_end(capture);
    CHECK_TEXT(text, "heddle: clEnqueueReadBuffer: CL_INVALID_VALUE: 8 bytes at offset 60 overrun "
                     "a 64-byte buffer\n"
                     "heddle: clReleaseKernel: CL_INVALID_KERNEL: (nil) is not a kernel, or has "
                     "been released\n");
    free(text);
}

int main(void) {
    gpu = gpu_open(NULL);
    RUN(platform_and_devices);
    RUN(contexts_and_queues);
    RUN(buffers);
    RUN(a_byte_has_one_map_for_writing);
    RUN(objects_of_another_context);
    RUN(events);
    RUN(programs);
    RUN(arguments_and_ranges);
    RUN(checking_explains_an_error);
    return check_finish();
}

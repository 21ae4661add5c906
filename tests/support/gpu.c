#include "tests/support/gpu.h"

#include <stdlib.h>
#include <string.h>

#define QUERY_DEVICE(gpu, name, field)                                                             \
    REQUIRE_CL(clGetDeviceInfo((gpu).device, name, sizeof(gpu).field, &(gpu).field, NULL))

void gpu_require(const char *file, int line, const char *call, cl_int status) {
    if (status != CL_SUCCESS)
        check_fatal(file, line, "%s gave OpenCL error %d", call, status);
}

static cl_platform_id find_platform(const char *wanted) {
    cl_platform_id platforms[16];
    cl_uint count;
    if (clGetPlatformIDs(COUNT_OF(platforms), platforms, &count) != CL_SUCCESS)
        count = 0;
    for (cl_uint i = 0; i < count && i < COUNT_OF(platforms); i++) {
        char name[256];
        REQUIRE_CL(clGetPlatformInfo(platforms[i], CL_PLATFORM_NAME, sizeof name, name, NULL));
        if (strstr(name, wanted))
            return platforms[i];
    }
    check_fatal(__FILE__, __LINE__, "no OpenCL platform is called %s; see OCL_ICD_VENDORS", wanted);
}

struct gpu gpu_open(const char *platform) {
    if (!platform)
        platform = getenv("TEST_PLATFORM");
    struct gpu gpu = {.platform = find_platform(platform ? platform : "Heddle")};
    REQUIRE_CL(clGetDeviceIDs(gpu.platform, CL_DEVICE_TYPE_ALL, 1, &gpu.device, NULL));

    cl_int status;
    gpu.context = clCreateContext(NULL, 1, &gpu.device, NULL, NULL, &status);
    REQUIRE(gpu.context, "clCreateContext gave OpenCL error %d", status);
    const cl_queue_properties profiling[] = {CL_QUEUE_PROPERTIES, CL_QUEUE_PROFILING_ENABLE, 0};
    gpu.queue = clCreateCommandQueueWithProperties(gpu.context, gpu.device, profiling, &status);
    REQUIRE(gpu.queue, "clCreateCommandQueueWithProperties gave OpenCL error %d", status);

    QUERY_DEVICE(gpu, CL_DEVICE_NAME, name);
    QUERY_DEVICE(gpu, CL_DEVICE_MAX_WORK_GROUP_SIZE, max_group_size);
    QUERY_DEVICE(gpu, CL_DEVICE_LOCAL_MEM_SIZE, local_bytes);
    QUERY_DEVICE(gpu, CL_DEVICE_GLOBAL_MEM_SIZE, memory_bytes);
    QUERY_DEVICE(gpu, CL_DEVICE_MAX_CLOCK_FREQUENCY, clock_mhz);
    return gpu;
}

void gpu_close(struct gpu *gpu) {
    REQUIRE_CL(clReleaseCommandQueue(gpu->queue));
    REQUIRE_CL(clReleaseContext(gpu->context));
}

char *gpu_build_log(const struct gpu *gpu, cl_program program) {
    size_t size;
    REQUIRE_CL(clGetProgramBuildInfo(program, gpu->device, CL_PROGRAM_BUILD_LOG, 0, NULL, &size));
    char *log = check_calloc(size + 1, 1);
    REQUIRE_CL(clGetProgramBuildInfo(program, gpu->device, CL_PROGRAM_BUILD_LOG, size, log, NULL));
    return log;
}

cl_int gpu_try_build(const struct gpu *gpu, const char *source, const char *options,
                     cl_program *program) {
    cl_int status;
    *program = clCreateProgramWithSource(gpu->context, 1, &source, NULL, &status);
    REQUIRE(*program, "clCreateProgramWithSource gave OpenCL error %d", status);
    return clBuildProgram(*program, 1, &gpu->device, options, NULL, NULL);
}

cl_program gpu_build(const struct gpu *gpu, const char *source, const char *options) {
    cl_program program;
    cl_int status = gpu_try_build(gpu, source, options, &program);
    REQUIRE(status == CL_SUCCESS, "clBuildProgram gave OpenCL error %d:\n%s", status,
            gpu_build_log(gpu, program));
    return program;
}

cl_kernel gpu_kernel(cl_program program, const char *name) {
    cl_int status;
    cl_kernel kernel = clCreateKernel(program, name, &status);
    REQUIRE(kernel, "clCreateKernel(%s) gave OpenCL error %d", name, status);
    return kernel;
}

cl_mem gpu_buffer(const struct gpu *gpu, const void *contents, size_t size) {
    void *zeros = contents ? NULL : check_calloc(size, 1);
    cl_int status;
    cl_mem buffer = clCreateBuffer(gpu->context, CL_MEM_READ_WRITE | CL_MEM_COPY_HOST_PTR, size,
                                   contents ? (void *)contents : zeros, &status);
    free(zeros);
    REQUIRE(buffer, "clCreateBuffer of %zu bytes gave OpenCL error %d", size, status);
    return buffer;
}

void gpu_read(const struct gpu *gpu, cl_mem buffer, void *contents, size_t size) {
    REQUIRE_CL(clEnqueueReadBuffer(gpu->queue, buffer, CL_TRUE, 0, size, contents, 0, NULL, NULL));
}

void gpu_set_buffer(cl_kernel kernel, cl_uint index, cl_mem buffer) {
    REQUIRE_CL(clSetKernelArg(kernel, index, sizeof(cl_mem), (const void *)&buffer));
}

void gpu_set_uint(cl_kernel kernel, cl_uint index, cl_uint value) {
    REQUIRE_CL(clSetKernelArg(kernel, index, sizeof value, &value));
}

uint64_t gpu_event_ns(cl_event event) {
    cl_ulong start, end;
    REQUIRE_CL(
        clGetEventProfilingInfo(event, CL_PROFILING_COMMAND_START, sizeof start, &start, NULL));
    REQUIRE_CL(clGetEventProfilingInfo(event, CL_PROFILING_COMMAND_END, sizeof end, &end, NULL));
    return end - start;
}

static uint64_t cycles_of(const struct gpu *gpu, cl_event event) {
    return (gpu_event_ns(event) * gpu->clock_mhz + 500) / 1000;
}

cl_int gpu_try_run(const struct gpu *gpu, cl_kernel kernel, struct range range, uint64_t *cycles) {
    cl_uint dimensions = range.global[1] == 0 ? 1 : range.global[2] == 0 ? 2 : 3;
    cl_event event;
    cl_int status =
        clEnqueueNDRangeKernel(gpu->queue, kernel, dimensions, range.offset, range.global,
                               range.local[0] ? range.local : NULL, 0, NULL, &event);
    if (status != CL_SUCCESS)
        return status;
    status = clWaitForEvents(1, &event);
    if (status == CL_SUCCESS && cycles)
        *cycles = cycles_of(gpu, event);
    REQUIRE_CL(clReleaseEvent(event));
    return status;
}

uint64_t gpu_run(const struct gpu *gpu, cl_kernel kernel, struct range range) {
    uint64_t cycles = 0;
    REQUIRE_CL(gpu_try_run(gpu, kernel, range, &cycles));
    return cycles;
}

/* Short forms of the OpenCL calls that every test makes. An error ends the program with a failed
 * case, so call OpenCL itself to test one. */
#ifndef HEDDLE_TESTS_GPU_H
#define HEDDLE_TESTS_GPU_H

#ifndef CL_TARGET_OPENCL_VERSION
#define CL_TARGET_OPENCL_VERSION 300
#endif
#include <CL/cl.h>

#include "tests/support/check.h"

#define REQUIRE_CL(call) gpu_require(__FILE__, __LINE__, #call, call)

struct gpu {
    cl_platform_id platform;
    cl_device_id device;
    cl_context context;
    cl_command_queue queue; /* In order, with profiling. */
    char name[128];
    size_t max_group_size;
    cl_ulong local_bytes, memory_bytes;
    cl_uint clock_mhz;
};

/* The dimensions are the leading non-zero global sizes. A local size of 0 leaves the choice to the
 * driver. For example `(struct range){.global = {64}, .local = {16}}`. */
struct range {
    size_t global[3], local[3], offset[3];
};

/* Opens the first device of the platform whose name contains `platform`. NULL stands for
 * $TEST_PLATFORM, or "Heddle" when that is unset. */
struct gpu gpu_open(const char *platform);
void gpu_close(struct gpu *gpu);

cl_program gpu_build(const struct gpu *gpu, const char *source, const char *options);
cl_kernel gpu_kernel(cl_program program, const char *name);

/* Returns the error of the build, and the program either way. */
cl_int gpu_try_build(const struct gpu *gpu, const char *source, const char *options,
                     cl_program *program);

/* The caller frees the log. */
char *gpu_build_log(const struct gpu *gpu, cl_program program);

/* A buffer with a copy of `contents`, or zeros when that is NULL. */
cl_mem gpu_buffer(const struct gpu *gpu, const void *contents, size_t size);
void gpu_read(const struct gpu *gpu, cl_mem buffer, void *contents, size_t size);

void gpu_set_buffer(cl_kernel kernel, cl_uint index, cl_mem buffer);
void gpu_set_uint(cl_kernel kernel, cl_uint index, cl_uint value);

/* Runs a kernel to its end and returns the device's cycles. */
uint64_t gpu_run(const struct gpu *gpu, cl_kernel kernel, struct range range);

/* The same, but returns the error of the launch or of its event. `cycles` may be NULL. */
cl_int gpu_try_run(const struct gpu *gpu, cl_kernel kernel, struct range range, uint64_t *cycles);

/* The time that a finished command took. */
uint64_t gpu_event_ns(cl_event event);

void gpu_require(const char *file, int line, const char *call, cl_int status);

#endif

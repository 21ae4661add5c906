#include "tests/bench/benchmark.h"
#include "tests/support/capture.h"

#include <stdlib.h>
#include <time.h>

double processor_seconds(void) {
    struct timespec time;
    clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &time);
    return (double)time.tv_sec + (double)time.tv_nsec / 1e9;
}

static cl_program build(const struct gpu *gpu, const struct benchmark *benchmark,
                        struct shape shape) {
    char *path = check_format("tests/bench/kernels/%s.cl", benchmark->file);
    char *source = read_text_file(path);
    char *options = check_format(
        "-I tests/bench/kernels -DGROUP=%u -DSIDE=%u -DNUMBER=%s -DPACKED=%d", shape.group,
        shape.side, benchmark->kind == FLOAT ? "float" : "uint", benchmark->kind == BYTES);
    cl_program program = gpu_build(gpu, source, options);
    free(path);
    free(source);
    free(options);
    return program;
}

static cl_kernel prepare(cl_program program, const struct problem *problem, const cl_mem *buffers) {
    cl_kernel kernel = gpu_kernel(program, problem->kernel);
    cl_uint count;
    REQUIRE_CL(clGetKernelInfo(kernel, CL_KERNEL_NUM_ARGS, sizeof count, &count, NULL));
    for (cl_uint n = 0; n < count; n++)
        if (n < problem->array_count)
            gpu_set_buffer(kernel, n, buffers[n]);
        else
            gpu_set_uint(kernel, n, problem->numbers[n - problem->array_count]);
    return kernel;
}

struct measurement run_on_heddle(const struct gpu *gpu, const struct benchmark *benchmark,
                                 const struct problem *problem, struct shape shape) {
    cl_program program = build(gpu, benchmark, shape);
    cl_mem buffers[MAX_ARRAYS] = {0};
    void *results[MAX_ARRAYS] = {0};
    for (size_t n = 0; n < problem->array_count; n++)
        buffers[n] = gpu_buffer(gpu, problem->arrays[n].data, problem->arrays[n].bytes);

    cl_kernel kernel = prepare(program, problem, buffers);
    double start = processor_seconds();
    struct measurement measurement = {.cycles = gpu_run(gpu, kernel, problem->range)};
    measurement.host_seconds = processor_seconds() - start;
    REQUIRE_CL(clReleaseKernel(kernel));

    for (size_t n = 0; n < problem->array_count; n++) {
        results[n] = check_calloc(problem->arrays[n].bytes, 1);
        gpu_read(gpu, buffers[n], results[n], problem->arrays[n].bytes);
        REQUIRE_CL(clReleaseMemObject(buffers[n]));
    }
    measurement.correct =
        is_answer(benchmark, problem, true, results) && CHECK(measurement.cycles > 0);
    for (size_t n = 0; n < problem->array_count; n++)
        free(results[n]);
    REQUIRE_CL(clReleaseProgram(program));
    return measurement;
}

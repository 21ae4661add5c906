/* Kernels that touch each element once, in arrays several times the size of the cache. */
#include "tests/bench/benchmark.h"

#include <math.h>
#include <stdlib.h>

enum { ELEMENTS = 65536, BYTES = ELEMENTS * sizeof(float) };

/* Runs a kernel that reads x and writes y. With a factor, it is saxpy and reads y too. */
static void run_stream(const struct gpu *gpu, cl_kernel kernel, const float *factor,
                       struct measurement *measurement) {
    float *x = random_floats(1, ELEMENTS), *y = random_floats(2, ELEMENTS);
    cl_mem x_buffer = gpu_buffer(gpu, x, BYTES), y_buffer = gpu_buffer(gpu, y, BYTES);
    gpu_set_buffer(kernel, 0, x_buffer);
    gpu_set_buffer(kernel, 1, y_buffer);
    if (factor)
        REQUIRE_CL(clSetKernelArg(kernel, 2, sizeof *factor, factor));
    for (size_t i = 0; i < ELEMENTS; i++)
        y[i] = factor ? fmaf(*factor, x[i], y[i]) : x[i];

    measurement->size = "65,536 floats";
    measurement->work = (factor ? 3.0 : 2.0) * BYTES;
    measure(gpu, kernel, (struct range){.global = {ELEMENTS}}, measurement);
    verify(gpu, y_buffer, y, ELEMENTS, measurement);

    REQUIRE_CL(clReleaseMemObject(x_buffer));
    REQUIRE_CL(clReleaseMemObject(y_buffer));
    REQUIRE_CL(clReleaseKernel(kernel));
    free(x);
    free(y);
}

static void run_copy(const struct gpu *gpu, cl_program program, struct measurement *measurement) {
    run_stream(gpu, gpu_kernel(program, "copy"), NULL, measurement);
}

static void run_saxpy(const struct gpu *gpu, cl_program program, struct measurement *measurement) {
    run_stream(gpu, gpu_kernel(program, "saxpy"), &(float){2.7F}, measurement);
}

const struct benchmark copy_benchmark = {"copy", "tests/bench/stream.cl", SDRAM_LIMIT, run_copy};
const struct benchmark saxpy_benchmark = {"saxpy", "tests/bench/stream.cl", SDRAM_LIMIT, run_saxpy};

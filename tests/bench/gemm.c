#include "tests/bench/benchmark.h"

#include <math.h>
#include <stdlib.h>

/* SIDE and BLOCK are those of gemm.cl. */
enum { N = 128, ELEMENTS = N * N, SIDE = 16, BLOCK = 4 };

/* Adds in the kernel's order, so the bits must match. */
static float *multiply(const float *a, const float *b) {
    float *c = check_calloc(ELEMENTS, sizeof *c);
    for (int row = 0; row < N; row++)
        for (int k = 0; k < N; k++)
            for (int column = 0; column < N; column++)
                c[row * N + column] = fmaf(a[row * N + k], b[k * N + column], c[row * N + column]);
    return c;
}

static void run_gemm(const struct gpu *gpu, cl_program program, struct measurement *measurement) {
    float *a = random_floats(1, ELEMENTS), *b = random_floats(2, ELEMENTS), *c = multiply(a, b);
    const float *contents[] = {a, b, NULL};
    cl_mem buffers[COUNT_OF(contents)];
    cl_kernel kernel = gpu_kernel(program, "gemm");
    for (cl_uint i = 0; i < COUNT_OF(buffers); i++)
        gpu_set_buffer(kernel, i, buffers[i] = gpu_buffer(gpu, contents[i], ELEMENTS * sizeof *a));
    gpu_set_uint(kernel, 3, N);

    measurement->size = "128 x 128 x 128";
    measurement->work = 2.0 * N * N * N;
    measure(gpu, kernel, (struct range){.global = {N / BLOCK, N / BLOCK}, .local = {SIDE, SIDE}},
            measurement);
    verify(gpu, buffers[2], c, ELEMENTS, measurement);

    for (size_t i = 0; i < COUNT_OF(buffers); i++)
        REQUIRE_CL(clReleaseMemObject(buffers[i]));
    REQUIRE_CL(clReleaseKernel(kernel));
    free(a);
    free(b);
    free(c);
}

const struct benchmark gemm_benchmark = {"gemm", "tests/bench/gemm.cl", FMA_LIMIT, run_gemm};

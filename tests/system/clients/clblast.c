/* CLBlast's single-precision routines. Usage: clblast SIDE. Operands are small integers, so every
 * order of summing gives the same floats. */
#include "tests/support/gpu.h"
#include "tests/support/rng.h"

#include <clblast_c.h>
#include <stdlib.h>

static const float ALPHA = 2, BETA = -3;

static struct gpu gpu;
static size_t m, n, k;

struct operand {
    float *host;
    cl_mem buffer;
    size_t count;
};

static struct operand random_operand(size_t count) {
    static struct rng rng = {1};
    float *host = check_calloc(count, sizeof *host);
    for (size_t i = 0; i < count; i++)
        host[i] = (float)rng_below(&rng, 9) - 4;
    return (struct operand){host, gpu_buffer(&gpu, host, count * sizeof *host), count};
}

/* Checks that the device's copy equals the host's, and frees both. */
static void finish(struct operand operand) {
    float *got = check_calloc(operand.count, sizeof *got);
    gpu_read(&gpu, operand.buffer, got, operand.count * sizeof *got);
    for (size_t i = 0; i < operand.count; i++)
        if (!CHECK_THAT(got[i] == operand.host[i], "element %zu is %g, not %g", i, got[i],
                        operand.host[i]))
            break;
    clReleaseMemObject(operand.buffer);
    free(operand.host);
    free(got);
}

static float dot_product(const float *x, const float *y, size_t y_stride, size_t count) {
    float sum = 0;
    for (size_t i = 0; i < count; i++)
        sum += x[i] * y[i * y_stride];
    return sum;
}

static void axpy(void) {
    struct operand x = random_operand(m * n), y = random_operand(m * n);
    CHECK_EQ(CLBlastSaxpy(x.count, ALPHA, x.buffer, 0, 1, y.buffer, 0, 1, &gpu.queue, NULL), 0);
    for (size_t i = 0; i < x.count; i++)
        y.host[i] += ALPHA * x.host[i];
    finish(x);
    finish(y);
}

static void dot(void) {
    struct operand x = random_operand(m * n), y = random_operand(m * n), sum = random_operand(1);
    CHECK_EQ(CLBlastSdot(x.count, sum.buffer, 0, x.buffer, 0, 1, y.buffer, 0, 1, &gpu.queue, NULL),
             0);
    sum.host[0] = dot_product(x.host, y.host, 1, x.count);
    finish(x);
    finish(y);
    finish(sum);
}

static void gemv(void) {
    struct operand a = random_operand(m * n), x = random_operand(n), y = random_operand(m);
    CHECK_EQ(CLBlastSgemv(CLBlastLayoutRowMajor, CLBlastTransposeNo, m, n, ALPHA, a.buffer, 0, n,
                          x.buffer, 0, 1, BETA, y.buffer, 0, 1, &gpu.queue, NULL),
             0);
    for (size_t row = 0; row < m; row++)
        y.host[row] = ALPHA * dot_product(a.host + row * n, x.host, 1, n) + BETA * y.host[row];
    finish(a);
    finish(x);
    finish(y);
}

static void gemm(void) {
    struct operand a = random_operand(m * k), b = random_operand(k * n), c = random_operand(m * n);
    CHECK_EQ(CLBlastSgemm(CLBlastLayoutRowMajor, CLBlastTransposeNo, CLBlastTransposeNo, m, n, k,
                          ALPHA, a.buffer, 0, k, b.buffer, 0, n, BETA, c.buffer, 0, n, &gpu.queue,
                          NULL),
             0);
    for (size_t i = 0; i < m * n; i++)
        c.host[i] =
            ALPHA * dot_product(a.host + i / n * k, b.host + i % n, n, k) + BETA * c.host[i];
    finish(a);
    finish(b);
    finish(c);
}

int main(int argc, char **argv) {
    REQUIRE(argc == 2 && (m = strtoul(argv[1], NULL, 10)), "usage: clblast SIDE");
    n = m + 1;
    k = m + 3;
    gpu = gpu_open(NULL);
    RUN(axpy);
    RUN(dot);
    RUN(gemv);
    RUN(gemm);
    return check_finish();
}

#include "tests/bench/benchmark.h"

#include "tests/support/rng.h"

#include <stdlib.h>
#include <time.h>

static double processor_seconds(void) {
    struct timespec time;
    clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &time);
    return (double)time.tv_sec + (double)time.tv_nsec / 1e9;
}

void measure(const struct gpu *gpu, cl_kernel kernel, struct range range,
             struct measurement *measurement) {
    double start = processor_seconds();
    measurement->cycles = gpu_run(gpu, kernel, range);
    measurement->host_seconds = processor_seconds() - start;
}

float *random_floats(uint64_t seed, size_t count) {
    struct rng rng = {seed};
    float *values = check_calloc(count, sizeof *values);
    for (size_t i = 0; i < count; i++)
        values[i] = (float)(int32_t)rng_u32(&rng) * 0x1p-31F;
    return values;
}

void verify(const struct gpu *gpu, cl_mem buffer, const float *expected, size_t count,
            struct measurement *measurement) {
    float *results = check_calloc(count, sizeof *results);
    gpu_read(gpu, buffer, results, count * sizeof *results);
    measurement->correct = CHECK_ARRAY(results, expected, count);
    free(results);
}

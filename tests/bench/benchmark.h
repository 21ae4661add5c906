/* A benchmark runs a kernel, checks its results, and says how much work that was. To add one, write
 * its .cl and .c files here and list it in bench.c. */
#ifndef HEDDLE_TESTS_BENCH_BENCHMARK_H
#define HEDDLE_TESTS_BENCH_BENCHMARK_H

#include "tests/support/gpu.h"

/* What bounds a benchmark, and so the unit of its work: flops, or bytes read and written. */
enum limit { FMA_LIMIT, SDRAM_LIMIT };

struct measurement {
    const char *size; /* Of the problem, in words for the reader. */
    double work;
    uint64_t cycles;
    double host_seconds; /* Processor time that the launch took. */
    bool correct;
};

struct benchmark {
    const char *name, *source_path;
    enum limit limit;
    void (*run)(const struct gpu *gpu, cl_program program, struct measurement *measurement);
};

extern const struct benchmark gemm_benchmark, copy_benchmark, saxpy_benchmark;

/* Launches the kernel and records its times. */
void measure(const struct gpu *gpu, cl_kernel kernel, struct range range,
             struct measurement *measurement);

/* Floats from -1 to 1. The caller frees them. */
float *random_floats(uint64_t seed, size_t count);

/* Records whether a buffer holds exactly the floats expected. */
void verify(const struct gpu *gpu, cl_mem buffer, const float *expected, size_t count,
            struct measurement *measurement);

#endif

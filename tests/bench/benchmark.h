/* A benchmark is a problem, a kernel that solves it, and the same work in plain C. To add one,
 * write those in kernels/ and plain/, and describe the problem in problems.c. */
#ifndef HEDDLE_TESTS_BENCH_BENCHMARK_H
#define HEDDLE_TESTS_BENCH_BENCHMARK_H

#include "hw/config.h"
#include "tests/bench/plain/plain.h"
#include "tests/support/gpu.h"

enum { MAX_ARRAYS = 4, MAX_NUMBERS = 3 };
enum role { SCRATCH = 0, INPUT = 1, OUTPUT = 2 };

struct array {
    void *data; /* Outputs start as zeros. */
    size_t bytes;
    unsigned roles;
};

/* A kernel takes all the arrays, and then as many of the numbers as it has room for. */
struct problem {
    char size[48];
    struct array arrays[MAX_ARRAYS];
    size_t array_count;
    uint32_t numbers[MAX_NUMBERS];
    const char *kernel;
    struct range range;
    double operations; /* That the problem needs; a multiply-add is two. */
    float tolerance;   /* Of the largest result. With 0 the bits must match. */
};

/* The kernels get `group` and its square root `side` as GROUP and SIDE. */
struct shape {
    uint32_t group, side;
    bool is_small; /* For a board with 128 KiB */
    uint32_t scale;
};

/* The soft CPU runs all but the last kind. */
enum kind { INTEGER, FLOAT, BYTES };

struct benchmark {
    const char *name, *file;
    enum kind kind;
    void (*pose)(struct problem *problem, struct shape shape);
    plain_function *plain;
};

extern const struct benchmark benchmarks[];
extern const size_t benchmark_count;

struct measurement {
    uint64_t cycles;
    double host_seconds; /* Processor time that the simulation took */
    bool correct;
};

double processor_seconds(void);

/* answers.c. Returns whether the outputs among `results` are what the plain C gives. */
bool is_answer(const struct benchmark *benchmark, const struct problem *problem, bool is_fused,
               void *const *results);

/* The tolerance is a share of the largest expected value. */
bool is_close(const float *got, const float *expected, size_t count, float tolerance);

/* on_heddle.c and on_peer.c */
struct measurement run_on_heddle(const struct gpu *gpu, const struct benchmark *benchmark,
                                 const struct problem *problem, struct shape shape);
struct measurement run_on_peer(const char *folder, const struct benchmark *benchmark,
                               const struct problem *problem);

#endif

/* Runs one untuned kernel. Its host function lists the arguments in order, launches, and then does
 * the same work on its own copies of the arrays, which must end up equal to the device's. */
#ifndef HEDDLE_TESTS_BENCH_UNTUNED_JOB_H
#define HEDDLE_TESTS_BENCH_UNTUNED_JOB_H

#include "tests/bench/benchmark.h"
#include "tests/support/rng.h"

#define LAUNCH(job, ...) launch(job, (struct range){__VA_ARGS__})

enum { MAX_ARGUMENTS = 8 };

/* FLOATS may be off by a small share of the largest, and LEVELS, bytes rounded from floats, by 1.
 */
enum contents { VALUE, LOCAL, EXACT, FLOATS, LEVELS };

struct argument {
    enum contents contents;
    void *data;
    size_t bytes;
    size_t width, height; /* Of an image */
    cl_mem memory;
};

struct job {
    const struct gpu *gpu;
    cl_kernel kernel;
    struct rng rng;
    struct argument arguments[MAX_ARGUMENTS];
    cl_uint argument_count;
    double host_seconds;
    uint64_t cycles;
};

/* The kernel `name` is in kernels/NAME.cl. */
struct untuned {
    const char *name;
    void (*host)(struct job *job);
};

/* hosts.c */
extern const struct untuned untuned_kernels[];
extern const size_t untuned_count;

/* Each of these adds an argument. Arrays go to the device at the first launch, and values at each.
 */
void *array_of(struct job *job, enum contents contents, size_t bytes);
float *float_zeros(struct job *job, size_t count);
float *floats_between(struct job *job, size_t count, float low, float high);
void *random_bytes(struct job *job, size_t count);
uint8_t *rgba_image(struct job *job, size_t width, size_t height);
int *pass_int(struct job *job, int value);
float pass_float(struct job *job, float value);
void pass_local(struct job *job, size_t bytes);

void launch(struct job *job, struct range range);

/* The cycles are those of all the launches. */
struct measurement run_untuned(const struct gpu *gpu, const struct untuned *untuned);

#endif

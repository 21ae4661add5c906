/* Not a test: prints how long clBuildProgram takes, with an empty cache and from a full one. */
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <time.h>

#include "tests/support/gpu.h"

enum { RUNS = 15 };

static const struct {
    const char *name, *source;
} programs[] = {
    {"saxpy", "kernel void f(global float *y, global const float *x, float a) {\n"
              "    y[get_global_id(0)] += a * x[get_global_id(0)];\n}\n"},
    {"sin and exp", "kernel void f(global float *y) {\n"
                    "    y[get_global_id(0)] = sin(y[0]) * exp(y[1]);\n}\n"},
    {"with #include", "#include <stdbool.h>\n"
                      "kernel void f(global int *y) { y[get_global_id(0)] = true; }\n"},
};

static double elapsed_ms(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec * 1e3 + (double)now.tv_nsec / 1e6;
}

static double processor_ms(void) {
    struct rusage children;
    getrusage(RUSAGE_CHILDREN, &children);
    return (double)clock() * 1e3 / CLOCKS_PER_SEC +
           (double)(children.ru_utime.tv_sec + children.ru_stime.tv_sec) * 1e3 +
           (double)(children.ru_utime.tv_usec + children.ru_stime.tv_usec) / 1e3;
}

static int compare(const void *a, const void *b) {
    double x = *(const double *)a, y = *(const double *)b;
    return (x > y) - (x < y);
}

static double median(double values[RUNS]) {
    qsort(values, RUNS, sizeof *values, compare);
    return values[RUNS / 2];
}

/* Each run has a cache key of its own. */
static void measure(const struct gpu *gpu, const char *source, const char *label) {
    double elapsed[RUNS], processor[RUNS];
    for (int run = 0; run < RUNS; run++) {
        char *options = check_format("-DRUN=%d", run);
        double elapsed_before = elapsed_ms(), processor_before = processor_ms();
        cl_program program = gpu_build(gpu, source, options);
        elapsed[run] = elapsed_ms() - elapsed_before;
        processor[run] = processor_ms() - processor_before;
        clReleaseProgram(program);
        free(options);
    }
    printf("  %s %6.2f ms (CPU %6.2f)", label, median(elapsed), median(processor));
}

int main(void) {
    struct gpu gpu = gpu_open(NULL);
    printf("%s, medians of %d builds\n", gpu.name, RUNS);
    for (size_t i = 0; i < COUNT_OF(programs); i++) {
        printf("%-14s", programs[i].name);
        measure(&gpu, programs[i].source, "cold");
        measure(&gpu, programs[i].source, "cached");
        putchar('\n');
    }
    gpu_close(&gpu);
    return 0;
}

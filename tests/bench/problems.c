/* The benchmarks' sizes and data. Streams are several times as large as the cache. */
#include "tests/bench/benchmark.h"
#include "tests/support/rng.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#define SIZE(...) snprintf(problem->size, sizeof problem->size, __VA_ARGS__)
#define LAUNCH(name, ...) (problem->kernel = (name), problem->range = (struct range){__VA_ARGS__})

static void *zeros(struct problem *problem, size_t words, unsigned roles) {
    struct array *array = &problem->arrays[problem->array_count++];
    *array = (struct array){check_calloc(words, 4), 4 * words, roles};
    return array->data;
}

static uint32_t *random_words(struct problem *problem, size_t count, unsigned roles) {
    uint32_t *words = zeros(problem, count, roles);
    rng_fill(&(struct rng){problem->array_count}, words, 4 * count);
    return words;
}

/* From -1 to 1 */
static void random_floats(struct problem *problem, size_t count, unsigned roles) {
    float *values = zeros(problem, count, roles);
    struct rng rng = {problem->array_count};
    for (size_t i = 0; i < count; i++)
        values[i] = (float)(int32_t)rng_u32(&rng) * 0x1p-31F;
}

static uint32_t stream_length(struct problem *problem, struct shape shape) {
    uint32_t n = problem->numbers[0] = (shape.is_small ? 8192 : 65536) * shape.scale;
    SIZE("%u words", n);
    return n;
}

static void pose_empty(struct problem *problem, struct shape shape) {
    (void)shape;
    SIZE("1 work-item");
    LAUNCH("empty", .global = {1});
}

static void pose_product(struct problem *problem, struct shape shape, uint32_t n, bool is_float) {
    uint32_t rows = n * shape.scale;
    for (int i = 0; i < 2; i++)
        if (is_float)
            random_floats(problem, (i ? n : rows) * n, INPUT);
        else
            random_words(problem, (i ? n : rows) * n, INPUT);
    zeros(problem, rows * n, OUTPUT);
    problem->numbers[0] = n, problem->numbers[1] = rows;
    problem->operations = 2.0 * rows * n * n;
    SIZE("%u x %u x %u", rows, n, n);
    LAUNCH("gemm", .global = {n / 4, rows / 4}, .local = {shape.side, shape.side});
}

static void pose_gemm(struct problem *problem, struct shape shape) {
    pose_product(problem, shape, shape.is_small ? 16 : 128, true);
}

static void pose_igemm(struct problem *problem, struct shape shape) {
    pose_product(problem, shape, shape.is_small ? 48 : 128, false);
}

/* Each word of both matrices has four bytes that are neighbours along k. */
static void pose_gemm8(struct problem *problem, struct shape shape) {
    pose_product(problem, shape, shape.is_small ? 16 : 128, false);
    problem->operations *= 4;
    SIZE("%u x %u x %u", problem->numbers[1], problem->numbers[0], 4 * problem->numbers[0]);
}

static void pose_copy(struct problem *problem, struct shape shape) {
    uint32_t n = stream_length(problem, shape);
    random_words(problem, n, INPUT);
    zeros(problem, n, OUTPUT);
    LAUNCH("copy", .global = {n});
}

static void pose_saxpy(struct problem *problem, struct shape shape) {
    uint32_t n = stream_length(problem, shape);
    random_floats(problem, n, INPUT);
    random_floats(problem, n, INPUT | OUTPUT);
    problem->operations = 2.0 * n;
    LAUNCH("saxpy", .global = {n});
}

static void pose_transpose(struct problem *problem, struct shape shape) {
    uint32_t columns = shape.is_small ? 64 : 256, rows = stream_length(problem, shape) / columns;
    random_words(problem, rows * columns, INPUT);
    zeros(problem, rows * columns, OUTPUT);
    problem->numbers[0] = columns, problem->numbers[1] = rows;
    SIZE("%u x %u", rows, columns);
    if (shape.is_small)
        LAUNCH("transpose_uncached", .global = {shape.group}, .local = {shape.group});
    else
        LAUNCH("transpose", .global = {columns, rows}, .local = {shape.side, shape.side});
}

static void pose_reduce(struct problem *problem, struct shape shape) {
    problem->operations = stream_length(problem, shape);
    random_words(problem, problem->numbers[0], INPUT);
    zeros(problem, 1, OUTPUT);
    LAUNCH("reduce", .global = {2 * shape.group}, .local = {shape.group});
}

static void pose_scan(struct problem *problem, struct shape shape) {
    problem->operations = stream_length(problem, shape);
    random_words(problem, problem->numbers[0], INPUT);
    zeros(problem, problem->numbers[0], OUTPUT);
    if (shape.is_small) {
        LAUNCH("scan_uncached", .global = {shape.group}, .local = {shape.group});
        return;
    }
    zeros(problem, 3, SCRATCH);
    LAUNCH("scan", .global = {problem->numbers[0] / 8}, .local = {shape.group});
}

static void pose_histogram(struct problem *problem, struct shape shape) {
    uint32_t n = problem->numbers[0] = stream_length(problem, shape) / 4;
    random_words(problem, n, INPUT);
    zeros(problem, 256, OUTPUT);
    problem->operations = 4.0 * n;
    SIZE("%u bytes", 4 * n);
    LAUNCH("histogram", .global = {2 * shape.group}, .local = {shape.group});
}

static void pose_sort(struct problem *problem, struct shape shape) {
    uint32_t n = problem->numbers[0] = stream_length(problem, shape) / 8;
    uint32_t length = problem->numbers[1] = 2 * shape.group;
    random_words(problem, n, INPUT | OUTPUT);
    problem->operations =
        n * log2(length) * (log2(length) + 1) / 2; /* A minimum and a maximum a pair */
    SIZE("%u lists of %u", n / length, length);
    LAUNCH("sort", .global = {n / 2}, .local = {shape.group});
}

static void pose_convolve(struct problem *problem, struct shape shape) {
    uint32_t width = problem->numbers[0] = shape.is_small ? 64 : 256;
    uint32_t height = problem->numbers[1] = (shape.is_small ? 32 : 128) * shape.scale;
    random_words(problem, (width + 4) * (height + 4) / 4, INPUT);
    uint32_t *weights = random_words(problem, 25, INPUT);
    for (int i = 0; i < 25; i++)
        weights[i] = weights[i] % 256 - 128;
    zeros(problem, width * height, OUTPUT);
    problem->operations = 50.0 * width * height;
    SIZE("%u x %u, 5 x 5", width, height);
    if (shape.is_small)
        LAUNCH("convolve", .global = {width, height});
    else
        LAUNCH("convolve_packed", .global = {width / 4, height / 2},
               .local = {64, shape.group / 64});
}

/* The standard's constants are the fractions of the cube and square roots of the primes. */
static void pose_sha256(struct problem *problem, struct shape shape) {
    uint32_t n = problem->numbers[0] = (shape.is_small ? 128 : 2048) * shape.scale;
    uint32_t *rounds = zeros(problem, 64 + 8, INPUT);
    for (uint32_t found = 0, number = 2; found < 64; number++) {
        uint32_t divisor = 2;
        while (number % divisor)
            divisor++;
        if (divisor < number)
            continue;
        if (found < 8)
            rounds[64 + found] = (uint32_t)(fmod(sqrt(number), 1) * 0x1p32);
        rounds[found++] = (uint32_t)(fmod(cbrt(number), 1) * 0x1p32);
    }
    random_words(problem, 16, INPUT);
    zeros(problem, n, OUTPUT);
    problem->operations = (64 * 24 + 48 * 13.0) * n;
    SIZE("%u blocks", n);
    LAUNCH("sha256", .global = {n});
}

static void pose_mandelbrot(struct problem *problem, struct shape shape) {
    uint32_t width = problem->numbers[0] = shape.is_small ? 16 : 192;
    uint32_t height = problem->numbers[1] = (shape.is_small ? 8 : 64) * shape.scale;
    problem->numbers[2] = 64;
    void *steps = check_calloc(width * height, 4);
    plain_mandelbrot(&steps, problem->numbers);
    for (uint32_t i = 0; i < width * height; i++)
        problem->operations += 9.0 * ((uint32_t *)steps)[i];
    free(steps);
    zeros(problem, width * height, OUTPUT);
    SIZE("%u x %u, 64 steps", width, height);
    LAUNCH("mandelbrot", .global = {width, height});
}

static void pose_nbody(struct problem *problem, struct shape shape) {
    uint32_t n = problem->numbers[0] = shape.group,
             points = problem->numbers[1] = 2 * n * shape.scale;
    random_floats(problem, 4 * n, INPUT);
    random_floats(problem, 4 * points, INPUT);
    zeros(problem, 4 * points, OUTPUT);
    problem->operations = 19.0 * n * points;
    problem->tolerance = 1e-4f;
    SIZE("%u on %u", n, points);
    LAUNCH("nbody", .global = {points}, .local = {shape.group});
}

/* Each row has its entries at random within a band about the diagonal. */
static void pose_spmv(struct problem *problem, struct shape shape) {
    uint32_t rows = problem->numbers[0] = (shape.is_small ? 128 : 4096) * shape.scale;
    uint32_t width = problem->numbers[1] = 8;
    random_floats(problem, rows * width, INPUT);
    uint32_t *columns = random_words(problem, rows * width, INPUT);
    for (uint32_t i = 0; i < rows * width; i++)
        columns[i] = (i % rows + rows - 64 + columns[i] % 128) % rows;
    random_floats(problem, rows, INPUT);
    zeros(problem, rows, OUTPUT);
    problem->operations = 2.0 * rows * width;
    SIZE("%u rows of %u", rows, width);
    LAUNCH("spmv", .global = {rows});
}

#define BENCHMARK(name, file, kind) {#name, file, kind, pose_##name, plain_##name}

const struct benchmark benchmarks[] = {
    BENCHMARK(empty, "stream", INTEGER),
    BENCHMARK(igemm, "gemm", INTEGER),
    BENCHMARK(copy, "stream", INTEGER),
    BENCHMARK(transpose, "transpose", INTEGER),
    BENCHMARK(reduce, "reduce", INTEGER),
    BENCHMARK(scan, "scan", INTEGER),
    BENCHMARK(histogram, "histogram", INTEGER),
    BENCHMARK(sort, "sort", INTEGER),
    BENCHMARK(convolve, "convolve", INTEGER),
    BENCHMARK(sha256, "sha256", INTEGER),
    BENCHMARK(gemm, "gemm", FLOAT),
    BENCHMARK(saxpy, "stream", FLOAT),
    BENCHMARK(mandelbrot, "mandelbrot", FLOAT),
    BENCHMARK(nbody, "nbody", FLOAT),
    BENCHMARK(spmv, "spmv", FLOAT),
    BENCHMARK(gemm8, "gemm", BYTES),
};
const size_t benchmark_count = COUNT_OF(benchmarks);

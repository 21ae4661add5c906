/* The benchmarks' work in plain C. The soft CPU runs it, and on the host it gives the answers. */
#ifndef HEDDLE_TESTS_BENCH_PLAIN_H
#define HEDDLE_TESTS_BENCH_PLAIN_H

#include <stdint.h>

/* A function takes its kernel's arrays and numbers, and may take more numbers after them. */
typedef void plain_function(void *const *arrays, const uint32_t *numbers);

plain_function plain_empty, plain_copy, plain_transpose, plain_reduce, plain_scan, plain_histogram,
    plain_sort, plain_convolve, plain_sha256, plain_igemm, plain_gemm8;
plain_function plain_gemm, plain_saxpy, plain_mandelbrot, plain_nbody, plain_spmv;

/* Heddle rounds a * b + c once. For a soft CPU, rounding twice is faster. */
#ifdef __riscv
#define MAD(a, b, c) ((a) * (b) + (c))
#else
extern int plain_is_fused;
#define MAD(a, b, c) (plain_is_fused ? __builtin_fmaf(a, b, c) : (a) * (b) + (c))
#endif

#endif

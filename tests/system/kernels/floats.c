/* The floating-point rules of docs/reference/isa.md, bit for bit, whether an FPU or the library
 * computes. */
#include "tests/system/kernels/edge_floats.h"
#include "tests/system/kernels/fixture.h"

#include "heddle_hw.h"

#include <float.h>
#include <math.h>

enum { EDGES = COUNT_OF(edge_floats), PAIRS = EDGES * EDGES };

union word {
    uint32_t bits;
    float value;
};

static float operand(uint32_t bits) {
    float value = (union word){bits}.value;
    return fabsf(value) < FLT_MIN ? copysignf(0, value) : value;
}

static uint32_t bits_of(float value) {
    return (union word){.value = value}.bits;
}

/* Below the threshold, 24 bits with an unlimited exponent would round to less than FLT_MIN. */
static uint32_t fused(float a, float b, float c) {
    double wide = fma(a, b, c);
    if (isnan(wide))
        return HD_ISA_NAN;
    return bits_of(fabs(wide) < FLT_MIN * (1 - 0x1p-25) ? (float)copysign(0, wide) : fmaf(a, b, c));
}

static void arithmetic_on_every_pair_of_edges(const struct fixture *f) {
    static uint32_t got[5][PAIRS], expected[5][PAIRS];
    for (size_t i = 0; i < PAIRS; i++) {
        got[0][i] = edge_floats[i / EDGES];
        got[1][i] = edge_floats[i % EDGES];
        got[2][i] = edge_floats[(i / EDGES * 3 + i * 7) % EDGES];
        float a = operand(got[0][i]), b = operand(got[1][i]), c = operand(got[2][i]);
        expected[0][i] = fused(a, 1, b);
        expected[1][i] = fused(a, 1, -b);
        expected[2][i] = fused(a, b, -0.0F);
        expected[3][i] = fused(a, b, c);
        expected[4][i] = (a < b) | (a <= b) << 1 | (a == b) << 2 | (a != b) << 3 | !(a > b) << 4 |
                         !(a >= b) << 5;
    }
    run_kernel(f, "arithmetic", (struct range){.global = {PAIRS}}, got, sizeof got, PAIRS);
    for (size_t row = 0; row < COUNT_OF(got); row++)
        for (size_t i = 0; i < PAIRS; i++)
            CHECK_THAT(got[row][i] == expected[row][i], "result %zu of %#x and %#x is %#x, not %#x",
                       row, edge_floats[i / EDGES], edge_floats[i % EDGES], got[row][i],
                       expected[row][i]);
}

static int64_t saturate(float value, double low, double high) {
    return isnan(value) ? 0 : (int64_t)fmin(fmax(value, low), high);
}

static void conversions_of_the_edges(const struct fixture *f) {
    uint32_t got[4 * EDGES] = {0}, expected[4 * EDGES];
    for (size_t i = 0; i < EDGES; i++) {
        uint32_t bits = got[i] = edge_floats[i];
        expected[i] = (uint32_t)saturate(operand(bits), INT32_MIN, INT32_MAX);
        expected[EDGES + i] = (uint32_t)saturate(operand(bits), 0, UINT32_MAX);
        expected[2 * EDGES + i] = bits_of((float)(int32_t)bits);
        expected[3 * EDGES + i] = bits_of((float)bits);
    }
    run_kernel(f, "conversions", (struct range){.global = {EDGES}}, got, sizeof got, EDGES);
    CHECK_ARRAY(got, expected, COUNT_OF(got));
}

static void constants_fold_by_the_same_rules(const struct fixture *f) {
    uint32_t got[5] = {1, 1, 1, 1, 1}, expected[] = {0, bits_of(-0.0F), 0, 0, bits_of(1)};
    run_kernel(f, "folded", groups_of(1, 1), got, sizeof got, 0);
    CHECK_ARRAY(got, expected, COUNT_OF(got));
}

void test_floats(const struct fixture *f) {
    TEST(f, arithmetic_on_every_pair_of_edges);
    TEST(f, conversions_of_the_edges);
    TEST(f, constants_fold_by_the_same_rules);
}

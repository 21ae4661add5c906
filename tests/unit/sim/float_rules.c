/* hw/float_rules.h is the reference for the RTL's FPU, so it is checked hard itself. */
#include "hw/special_functions.h"
#include "tests/support/check.h"
#include "tests/support/rng.h"
#include "tests/unit/sim/reference.h"

static void the_rules_of_the_manual(void) {
    CHECK_EQ(hd_float_add(0x00800000, 0x807fffff), 0x00800000); /* A denormal reads as zero. */
    CHECK_EQ(hd_float_compare(HD_FN_FOEQ, 0x00000001, 0x80000000), 1);
    CHECK_EQ(hd_float_add(0x80800001, 0x00800000), 0x80000000);      /* Underflow keeps the sign. */
    CHECK_EQ(hd_float_multiply(0x00800000, 0x3f7fffff), 0);          /* IEEE would round up. */
    CHECK_EQ(hd_float_multiply(0x00800001, 0x3f7ffffe), 0x00800000); /* Rounds up in 24 bits. */
    CHECK_EQ(hd_float_add(0x7f800000, 0xff800000), 0x7fc00000);
    CHECK_EQ(hd_float_multiply(0xffc12345, 0x3f800000), 0x7fc00000);
    CHECK_EQ(hd_float_fma(0xbf800000, 0x3f800000, 0x3f800000), 0);
    CHECK_EQ(hd_float_to_signed(0x4f000000), 0x7fffffff);
    CHECK_EQ(hd_float_to_signed(0xff800000), 0x80000000);
    CHECK_EQ(hd_float_to_signed(0x7fc00000), 0);
    CHECK_EQ(hd_float_to_unsigned(0xbf800000), 0);
}

/* (1 + 2^-12)^2 is a tie, which an addend far below a double's precision must break. */
static void fma_rounds_once(void) {
    CHECK_EQ(hd_float_fma(0x3f800800, 0x3f800800, 0x00000000), 0x3f801000);
    CHECK_EQ(hd_float_fma(0x3f800800, 0x3f800800, 0x00800000), 0x3f801001);
    CHECK_EQ(hd_float_fma(0x3f800800, 0x3f800800, 0x80800000), 0x3f801000);
}

static bool agrees(uint32_t a, uint32_t b, uint32_t c) {
    uint32_t quick = hd_float_quick_fma(a, b, c), fused = reference(HD_FMA, a, b, c);
    bool same = hd_float_fma(a, b, c) == fused && (quick == fused || hd_float_in_doubt(quick)) &&
                hd_float_add(a, c) == reference(HD_FADD, a, c, 0) &&
                hd_float_multiply(a, b) == reference(HD_FMUL, a, b, 0) &&
                hd_float_to_signed(a) == reference(HD_FTOI, a, 0, 0) &&
                hd_float_to_unsigned(a) == reference(HD_FTOU, a, 0, 0);
    return CHECK_THAT(same, "differs from libm for 0x%08x, 0x%08x, 0x%08x", a, b, c);
}

static void every_triple_of_edges_agrees_with_libm(void) {
    for (int i = 0; i < EDGES * EDGES * EDGES; i++)
        agrees(float_edges[i % EDGES], float_edges[i / EDGES % EDGES],
               float_edges[i / EDGES / EDGES]);
}

/* Runs of equal bits make ties and long carries common. */
static uint32_t random_float(struct rng *rng) {
    uint32_t run = (1U << rng_below(rng, 24)) - 1, bits = rng_u32(rng);
    return rng_percent(rng, 50) ? bits & ~run : bits | run;
}

static void random_operands_agree_with_libm(void) {
    struct rng rng = {1};
    for (int i = 0; i < 3000000; i++) {
        uint32_t a = random_float(&rng), b = random_float(&rng), c = random_float(&rng);
        if (i % 3 == 0) /* Nearly cancels the product. */
            c = (hd_float_multiply(a, b) ^ HD_FLOAT_SIGN) + rng_below(&rng, 5) - 2;
        if (!agrees(a, b, c))
            break;
    }
}

static void seeds_keep_their_bounds(void) {
    for (uint32_t bits = hd_float_word(1); bits < hd_float_word(4); bits += 7) {
        double x = hd_float_operand(bits);
        double inverse = hd_float_operand(hd_division_seed(bits, bits));
        double half_inverse_root = hd_float_operand(hd_root_seed(bits));
        REQUIRE(fabs(inverse * x - 1) < 0x1p-18, "the seed of 1 / %a is %a", x, inverse);
        REQUIRE(fabs(2 * half_inverse_root * sqrt(x) - 1) < 0x1p-17, "the seed of sqrt(%a) is %a",
                x, half_inverse_root);
    }
    CHECK_EQ(hd_division_seed(hd_float_word(0x1p63F), hd_float_word(1)), HD_ISA_NAN);
    CHECK_EQ(hd_division_seed(hd_float_word(1), hd_float_word(0x1.fffffep-63F)), HD_ISA_NAN);
    CHECK_EQ(hd_root_seed(hd_float_word(-1)), HD_ISA_NAN);
    CHECK_EQ(hd_root_seed(HD_FLOAT_SIGN), 0);
}

int main(void) {
    RUN(seeds_keep_their_bounds);
    RUN(the_rules_of_the_manual);
    RUN(fma_rounds_once);
    RUN(every_triple_of_edges_agrees_with_libm);
    RUN(random_operands_agree_with_libm);
    return check_finish();
}

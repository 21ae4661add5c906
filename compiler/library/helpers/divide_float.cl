/* Correctly rounded division and square root. With an FPU, a short run of fused multiply-adds
 * serves the operands that are far from overflow and underflow, and the integer code the rest. */
#include "compiler/library/bits.h"

static EXACT_ROUTINE uint divide_exactly(uint x, uint y) {
    uint sign = (x ^ y) & SIGN;
    if (!is_normal(x) || !is_normal(y)) {
        if (is_nan(x) || is_nan(y) || exponent_of(x) == exponent_of(y))
            return HD_ISA_NAN;
        return is_zero(x) || !is_finite(y) ? sign : sign | INFINITE;
    }
    uint divisor = significand_of(y) >> 8, dividend = significand_of(x) >> 8;
    uint shift = dividend < divisor;
    dividend <<= shift;

    /* 26 bits of quotient, at first perhaps one too few. */
    uint quotient = high_product(dividend << 2, reciprocal(significand_of(y)));
    uint remainder = (dividend << 25) - quotient * divisor;
    quotient += remainder >= divisor;
    uint inexact = remainder != 0 && remainder != divisor;
    return pack(sign, exponent_of(x) - exponent_of(y) + BIAS - shift, quotient << 5 | inexact);
}

static EXACT_ROUTINE uint root_exactly(uint x) {
    if (is_zero(x))
        return x & SIGN;
    if (x >= INFINITE)
        return x == INFINITE ? INFINITE : HD_ISA_NAN;

    /* One bit at a time, from a significand in [1, 4) with an even exponent. */
    int exponent = exponent_of(x) + BIAS;
    uint remainder = significand_of(x) >> (7 - (exponent & 1)), root = 0;
#pragma unroll 5
    for (uint bit = 1u << 24; bit; bit >>= 1) {
        uint trial = 2 * root + bit;
        root += remainder >= trial ? bit : 0;
        remainder = smaller(remainder, remainder - trial) << 1;
    }
    return pack(0, exponent >> 1, root << 6 | (remainder != 0));
}

#if HAS_FPU

/* The special-function unit's instructions, for the helpers that end in _seeded. */
__attribute__((const)) uint division_seed(uint divisor, uint dividend) __asm("llvm.heddle.division_seed.0");
__attribute__((const)) uint root_seed(uint x) __asm("llvm.heddle.root_seed.0");

/* Markstein's method: one step corrects the product with a good enough reciprocal.
 * tests/unit/compiler/rounding.c tries every quotient that is hard to round. */
static INLINE uint corrected_quotient(float a, float b, float inverse) {
    float first = a * inverse;
    return as_uint(fused(fused(-first, b, a), inverse, first));
}

static INLINE float newton_step(float inverse, float b) {
    return fused(inverse, fused(-inverse, b, 1.0f), inverse);
}

/* The reciprocal takes two cubic steps from the negated exponent, which is closest where the
 * reciprocal must be, for significands near 2. */
uint __heddle_fdiv(uint x, uint y) {
    float a = as_float(x), b = as_float(y), inverse = as_float(2 * ONE - y);
#pragma unroll
    for (int step = 0; step < 2; step++) {
        float error = fused(-inverse, b, 1.0f);
        inverse = fused(inverse, fused(error, error, error), inverse);
    }
    uint quotient = corrected_quotient(a, b, inverse);
    if (RARELY(!are_moderate(x, y))) {
        /* Zero times the reciprocal of any divisor is either right or NaN. */
        quotient = as_uint(a * inverse);
        if (RARELY((x | quotient) << 1 != 0))
            quotient = divide_exactly(x, y);
    }
    return quotient;
}

uint __heddle_fdiv_seeded(uint x, uint y) {
    uint seed = division_seed(y, x);
    uint quotient = corrected_quotient(as_float(x), as_float(y), newton_step(as_float(seed), as_float(y)));
    if (RARELY(seed == HD_ISA_NAN)) {
        /* Zeros are common, and any divisor with a seed leaves them so. */
        quotient = x ^ (y & SIGN);
        if (RARELY(x << 1 != 0) || RARELY(division_seed(y, ONE) == HD_ISA_NAN))
            quotient = divide_exactly(x, y);
    }
    return quotient;
}

INLINE uint __heddle_fdiv_relaxed(uint x, uint y) {
    return as_uint(as_float(x) * float_reciprocal(as_float(y)));
}

/* Goldschmidt's method refines the root and half its reciprocal together, and the remainder then
 * corrects the root. That works for +0 too. The same test tries every significand. */
static INLINE float moderate_root(float a, bool is_seeded, float *half_inverse) {
    float root, rough;
    if (is_seeded) {
        rough = as_float(root_seed(as_uint(a)));
        root = as_float(as_uint(a) + SMALLEST_NORMAL) * rough;
    } else {
        float estimate = inverse_root_estimate(a), correction = root_correction(a, estimate);
        root = a * estimate * correction, rough = halved(estimate) * correction;
    }
    float error = fused(-root, rough, 0.5f);
    root = fused(root, error, root);
    *half_inverse = fused(rough, error, rough);
    return fused(fused(-root, root, a), *half_inverse, root);
}

uint __heddle_sqrt(uint x) {
    float half_inverse;
    uint result = as_uint(moderate_root(as_float(x), false, &half_inverse));
    if (RARELY(!is_positive_moderate(x)) && RARELY(x != 0))
        result = root_exactly(x);
    return result;
}

uint __heddle_sqrt_seeded(uint x) {
    float half_inverse;
    uint result = as_uint(moderate_root(as_float(x), true, &half_inverse));
    if (RARELY(root_seed(x) == HD_ISA_NAN))
        result = root_exactly(x);
    return result;
}

/* x / sqrt(y), with both roundings. The root comes with most of its reciprocal. Newton's step would
 * stop short of that of the root just under 2, unless it starts from an odd number or a seed. */
static INLINE uint divide_by_root(uint x, uint y, bool is_seeded) {
    float half_inverse, b = moderate_root(as_float(y), is_seeded, &half_inverse);
    float inverse = as_float(is_seeded ? root_seed(y) + SMALLEST_NORMAL : (as_uint(half_inverse) + SMALLEST_NORMAL) | 1);
    uint quotient = corrected_quotient(as_float(x), b, newton_step(inverse, b));
    if (RARELY(larger(moderation(x) >> 1, y - MODERATE_FIRST) >= MODERATE_SPAN)) {
        quotient = x;
        if (RARELY(x << 1 != 0 || !is_positive_moderate(y)))
            quotient = divide_exactly(x, root_exactly(y));
    }
    return quotient;
}

uint __heddle_fdiv_by_root(uint x, uint y) {
    return divide_by_root(x, y, false);
}

uint __heddle_fdiv_by_root_seeded(uint x, uint y) {
    return divide_by_root(x, y, true);
}

INLINE uint __heddle_fdiv_by_root_relaxed(uint x, uint y) {
    return as_uint(as_float(x) * inverse_root(as_float(y)));
}

#else

INLINE uint __heddle_fdiv(uint x, uint y) {
    return divide_exactly(x, y);
}

INLINE uint __heddle_fdiv_relaxed(uint x, uint y) {
    return divide_exactly(x, y);
}

INLINE uint __heddle_sqrt(uint x) {
    return root_exactly(x);
}

#endif

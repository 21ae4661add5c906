/* pow, powr and pown, as 2^(y * log2(x)). opencl/Maths.cpp sees to small literal exponents. */
#include "compiler/library/maths.h"

/* The error of the logarithm's fraction grows by 1.7 ulp for each unit that it adds to the exponent.
 * With the other errors, this many stay under 14 ulp. */
#define MOST_FROM_FRACTION 5.0f

/* For a positive x and a modest result. Says whether that is the case. */
static INLINE bool usual_power(float x, float y, float *result) {
    float exponent, f = split_for_log(x, &exponent), fraction = f * log2_slope(f);
    float part = y * fraction, rounded = fused(y, exponent, part) + ROUNDER;
    f = fused(y, fraction, fused(y, exponent, -(rounded - ROUNDER)));
    *result = scaled_up(small_exp2(f), rounded);
    bool is_modest = as_uint(rounded) - as_uint(ROUNDER - 125) <= 2 * 125;
    bool is_accurate = !exceeds(part, MOST_FROM_FRACTION);
    return is_positive_normal(as_uint(x)) & is_modest & is_accurate;
}

/* log2(x) to 30 bits, as the sum of the result and `low`. It is 2 atanh(s) / log(2), with
 * s = f / (f + 2). */
static INLINE float wide_log2(float x, float *low) {
    float exponent, f = split_for_log(x, &exponent);
    float inverse = float_reciprocal(f + 2), s = f * inverse, square = s * s;
    float s_low = inverse * fused(-s, f, fused(s, -2, f));
    float first = s * (2 * M_LOG2E_F), high = exponent + first;
    float rest = fused(s, 2 * M_LOG2E_F, -first) + (exponent - high + first);
    rest = fused(s_low, 2 * M_LOG2E_F, fused(s, 0x1.4ae0cp-25f, rest));
    *low = fused(s * square, POLYNOMIAL(square, 0x1.b93f5ap-2f, 0x1.274c9ep-1f, 0x1.ec70d2p-1f), rest);
    return high;
}

/* |x|^(y + y_low), for any operands. */
static INLINE float any_power(float x, float y, float y_low) {
    uint a = magnitude_of(x);
    if (!is_normal(a) || exceeds(y, 0x1p40f)) {
        if (is_zero(as_uint(y)) || a == ONE)
            return 1;
        if (is_nan(larger(a, magnitude_of(y))))
            return as_float(HD_ISA_NAN);
        return (a > ONE) == (as_int(y) > 0) ? INFINITY : 0;
    }
    float low, high = wide_log2(as_float(a), &low);
    float product = y * (high + low), rounded = product + ROUNDER;
    float f = fused(y_low, high, fused(y, low, fused(y, high, -(rounded - ROUNDER))));
    if (exceeds(product, 200))
        return as_int(product) > 0 ? INFINITY : 0;
    /* In two steps, so that the machine does the overflow and the underflow. */
    uint whole = as_uint(rounded) - as_uint(ROUNDER), half_way = (int)whole >> 1;
    return scaled_up(small_exp2(f), as_float(half_way)) * scaled_up(1, as_float(whole - half_way));
}

static RARE float complete_pow(float x, float y) {
    float result = any_power(x, y, 0);
    if (as_int(x) >= 0 || fabs(y) >= 0x1p24f)
        return result;
    int whole = convert_int_sat(y);
    if (whole == y)
        return as_float(as_uint(result) | (uint)whole << 31);
    return is_normal(as_uint(x)) ? as_float(HD_ISA_NAN) : result;
}

static RARE float complete_powr(float x, float y) {
    uint bits = as_uint(x);
    bool is_undefined = (bits > INFINITE && !is_zero(bits)) || is_nan(as_uint(y)) ||
                        (is_zero(as_uint(y)) && !is_normal(bits)) ||
                        (bits == ONE && !is_finite(as_uint(y)));
    return is_undefined ? as_float(HD_ISA_NAN) : any_power(x, y, 0);
}

static RARE float complete_pown(float x, int n) {
    int low = n % 256;
    float result = exceeds(n, 0x1p23f) ? any_power(x, n - low, low) : any_power(x, n, 0);
    return as_float(as_uint(result) | (as_uint(x) & (uint)n << 31));
}

LEAN float pow(float x, float y) {
    float result;
    return RARELY(!usual_power(x, y, &result)) ? complete_pow(x, y) : result;
}

LEAN float powr(float x, float y) {
    float result;
    return RARELY(!usual_power(x, y, &result)) ? complete_powr(x, y) : result;
}

LEAN float pown(float x, int n) {
    float result;
    if (RARELY(!usual_power(fabs(x), n, &result)))
        return complete_pown(x, n);
    return as_float(as_uint(result) | (as_uint(x) & (uint)n << 31));
}

/* The maths functions, within the error bounds of OpenCL's full profile of long double results.
 * They are those of floats, or with the argument `double` those of doubles. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "tests/unit/compiler/accuracy.h"

#define PI M_PIl

static bool in_double;

static real number_of(wide bits) {
    return in_double ? double_of(bits) : float_of(bits);
}

static real sinpi_of(real x) {
    real turn = fmodl(x, 2), part = turn - rintl(turn);
    return part == 0 ? copysignl(0, x) : sinl(PI * (fabsl(rintl(turn)) == 1 ? -part : part));
}

static real cospi_of(real x) {
    real turn = fmodl(fabsl(x), 2);
    return turn == 0.5L || turn == 1.5L ? 0 : sinpi_of(0.5L - turn);
}

/* glibc's powl gives an infinity for minus infinity to the power of -2^63. */
static real pow_of(real x, real y) {
    return isinf(x) ? pow((double)x, (double)y) : powl(x, y);
}

static real powr_of(real x, real y) {
    if (x < 0 || isnan(x) || isnan(y) || (y == 0 && (x == 0 || isinf(x))) || (x == 1 && isinf(y)))
        return NAN;
    return powl(fabsl(x), y);
}

static real rootn_of(real x, real n) {
    bool odd = fmodl(n, 2) != 0;
    if (n == 0 || (x < 0 && !odd))
        return NAN;
    return copysignl(powl(fabsl(x), 1 / n), odd ? x : 1);
}

static real fract_of(real x) {
    if (x == 0 || isinf(x))
        return copysignl(0, x);
    return isnan(x) ? x : fminl(x - floorl(x), 1 - (in_double ? 0x1p-53L : 0x1p-24L));
}

static real frexp_of(real x) {
    int exponent;
    return frexpl(x, &exponent);
}

static real exponent_of(real x) {
    int exponent = 0;
    frexpl(x, &exponent);
    return isfinite(x) ? exponent : 0;
}

static real gamma_sign_of(real x) {
    return x > 0 || fmodl(floorl(x), 2) == 0 ? 1 : -1;
}

static real sign_of(real x) {
    return isnan(x) ? 0 : x == 0 ? x : copysignl(1, x);
}

/* Either of two equal operands will do, and a denormal that is only passed on keeps its bits. */
static real selected(const struct sample *s, real x_margin) {
    return number_of(x_margin < 0 || (x_margin == 0 && s->result == s->y) ? s->y : s->x);
}

/* Where OpenCL leaves the sign of a zero open. */
static real either_zero(const struct sample *s, real value) {
    return value == 0 ? copysignl(0, number_of(s->result)) : value;
}

static real remquo_of(real x, real y) {
    if (isnan(remainderl(x, y)) || isinf(y))
        return 0;
    real part = fmodl(x, 256 * y);
    return (int)((part - remainderl(part, y)) / y) % 128;
}

/* X(name, OpenCL C, ulps, when the bound holds, reference). The int z is `n` in a reference. */
#define FUNCTIONS(X)                                                                               \
    X(acos, "acos(x)", 4, true, acosl(x))                                                          \
    X(acosh, "acosh(x)", 4, true, acoshl(x))                                                       \
    X(acospi, "acospi(x)", 5, true, acosl(x) / PI)                                                 \
    X(asin, "asin(x)", 4, true, asinl(x))                                                          \
    X(asinh, "asinh(x)", 4, true, asinhl(x))                                                       \
    X(asinpi, "asinpi(x)", 5, true, asinl(x) / PI)                                                 \
    X(atan, "atan(x)", 5, true, atanl(x))                                                          \
    X(atanh, "atanh(x)", 5, true, atanhl(x))                                                       \
    X(atanpi, "atanpi(x)", 5, true, atanl(x) / PI)                                                 \
    X(atan2, "atan2(x, y)", 6, true, atan2l(x, y))                                                 \
    X(atan2pi, "atan2pi(x, y)", 6, true, atan2l(x, y) / PI)                                        \
    X(cbrt, "cbrt(x)", 2, true, cbrtl(x))                                                          \
    X(copysign, "copysign(x, y)", 0, true, copysignl(x, y))                                        \
    X(cos, "cos(x)", 4, true, cosl(x))                                                             \
    X(cosh, "cosh(x)", 4, true, coshl(x))                                                          \
    X(cospi, "cospi(x)", 4, true, cospi_of(x))                                                     \
    X(degrees, "degrees(x)", 2, true, x * 180 / PI)                                                \
    X(erf, "erf(x)", 16, true, erfl(x))                                                            \
    X(erfc, "erfc(x)", 16, true, erfcl(x))                                                         \
    X(exp, "exp(x)", 3, true, expl(x))                                                             \
    X(exp2, "exp2(x)", 3, true, exp2l(x))                                                          \
    X(exp10, "exp10(x)", 3, true, exp10l(x))                                                       \
    X(expm1, "expm1(x)", 3, true, expm1l(x))                                                       \
    X(fabs, "fabs(x)", 0, true, fabsl(x))                                                          \
    X(fdim, "fdim(x, y)", 0.5, true, fdiml(x, y))                                                  \
    X(fmax, "fmax(x, y)", 0, true, either_zero(s, fmaxl(x, y)))                                    \
    X(fmin, "fmin(x, y)", 0, true, either_zero(s, fminl(x, y)))                                    \
    X(fmod, "fmod(x, y)", 0, true, fmodl(x, y))                                                    \
    X(fract, "fract(x, &y)", 0.5, true, fract_of(x))                                               \
    X(fract_floor, "(fract(x, &y), y)", 0, true, floorl(x))                                        \
    X(frexp, "frexp(x, &z)", 0, true, frexp_of(x))                                                 \
    X(frexp_exponent, "(frexp(x, &z), convert_float@(z))", 0, true, exponent_of(x))                \
    X(hypot, "hypot(x, y)", 4, true, hypotl(x, y))                                                 \
    X(ilogb, "convert_float@(ilogb(x))", 0, isnormal(x), logbl(x))                                 \
    X(ldexp, "ldexp(x, z)", 0, true, ldexpl(x, (int)fmaxl(fminl(n, 9999), -9999)))                 \
    X(lgamma, "lgamma(x)", 16, x > 0, lgammal(x))                                                  \
    X(lgamma_r, "lgamma_r(x, &z)", 16, x > 0, lgammal(x))                                          \
    X(lgamma_sign, "(lgamma_r(x, &z), convert_float@(z))", 0,                                      \
      isfinite(x) && (x > 0 || x != rintl(x)), gamma_sign_of(x))                                   \
    X(log, "log(x)", 3, true, logl(x))                                                             \
    X(log2, "log2(x)", 3, true, log2l(x))                                                          \
    X(log10, "log10(x)", 3, true, log10l(x))                                                       \
    X(log1p, "log1p(x)", 2, true, log1pl(x))                                                       \
    X(logb, "logb(x)", 0, true, logbl(x))                                                          \
    X(max, "max(x, y)", 0, isfinite(x) && isfinite(y), selected(s, x - y))                         \
    X(min, "min(x, y)", 0, isfinite(x) && isfinite(y), selected(s, y - x))                         \
    X(maxmag, "maxmag(x, y)", 0, true, either_zero(s, fmaxmagl(x, y)))                             \
    X(minmag, "minmag(x, y)", 0, true, either_zero(s, fminmagl(x, y)))                             \
    X(modf, "modf(x, &y)", 0, true, copysignl(isinf(x) ? 0 : x - truncl(x), x))                    \
    X(modf_whole, "(modf(x, &y), y)", 0, true, truncl(x))                                          \
    X(nan, "nan(as_uint@(z))", 0, true, NAN)                                                       \
    X(nextafter, "nextafter(x, y)", 0, true, in_double ? nextafter(x, y) : nextafterf(x, y))       \
    X(pow, "pow(x, y)", 16, true, pow_of(x, y))                                                    \
    X(pow_0, "pow(x, (float@)0.0f)", 16, true, powl(x, 0.0))                                       \
    X(pow_3, "pow(x, (float@)3.0f)", 16, true, powl(x, 3.0))                                       \
    X(pow_16, "pow(x, (float@)16.0f)", 16, true, powl(x, 16.0))                                    \
    X(pow_minus_7, "pow(x, (float@)-7.0f)", 16, true, powl(x, -7.0))                               \
    X(pow_half, "pow(x, (float@)0.5f)", 16, true, powl(x, 0.5))                                    \
    X(pow_7_and_a_half, "pow(x, (float@)7.5f)", 16, true, powl(x, 7.5))                            \
    X(pow_minus_1_and_a_half, "pow(x, (float@)-1.5f)", 16, true, powl(x, -1.5))                    \
    X(pown_5, "pown(x, (int@)5)", 16, true, powl(x, 5))                                            \
    X(powr_minus_3, "powr(x, (float@)-3)", 16, true, powr_of(x, -3))                               \
    X(pow_to_the_limits, "pow(x, convert_float@(z % 300))", 16, true, powl(x, fmodl(n, 300)))      \
    X(pown, "pown(x, z)", 16, true, powl(x, n))                                                    \
    X(powr, "powr(x, y)", 16, true, powr_of(x, y))                                                 \
    X(radians, "radians(x)", 2, true, x / 180 * PI)                                                \
    X(remainder, "remainder(x, y)", 0, true, remainderl(x, y))                                     \
    X(remquo, "remquo(x, y, &z)", 0, true, remainderl(x, y))                                       \
    X(quotient, "(remquo(x, y, &z), convert_float@(z % 128))", 0, true, remquo_of(x, y))           \
    X(rootn, "rootn(x, z)", 16, true, rootn_of(x, n))                                              \
    X(rsqrt, "rsqrt(x)", 2, true, 1 / sqrtl(x))                                                    \
    X(sign, "sign(x)", 0, true, sign_of(x))                                                        \
    X(sin, "sin(x)", 4, true, sinl(x))                                                             \
    X(sincos_sine, "sincos(x, &y)", 4, true, sinl(x))                                              \
    X(sincos, "(sincos(x, &y), y)", 4, true, cosl(x))                                              \
    X(sinh, "sinh(x)", 4, true, sinhl(x))                                                          \
    X(sinpi, "sinpi(x)", 4, true, sinpi_of(x))                                                     \
    X(step, "step(x, y)", 0, true, !(y < x))                                                       \
    X(tan, "tan(x)", 5, true, tanl(x))                                                             \
    X(tanh, "tanh(x)", 5, true, tanhl(x))                                                          \
    X(tanpi, "tanpi(x)", 6, true, sinpi_of(x) / cospi_of(x))                                       \
    X(tgamma, "tgamma(x)", 16, true, tgammal(x))                                                   \
    X(half_sin, "half_sin(x)", 8192, fabsl(x) <= 65536, sinl(x))                                   \
    X(half_cos, "half_cos(x)", 8192, fabsl(x) <= 65536, cosl(x))                                   \
    X(half_tan, "half_tan(x)", 8192, fabsl(x) <= 65536, tanl(x))                                   \
    X(half_exp, "half_exp(x)", 8192, true, expl(x))                                                \
    X(half_exp2, "half_exp2(x)", 8192, true, exp2l(x))                                             \
    X(half_exp10, "half_exp10(x)", 8192, true, exp10l(x))                                          \
    X(half_log, "half_log(x)", 8192, true, logl(x))                                                \
    X(half_log2, "half_log2(x)", 8192, true, log2l(x))                                             \
    X(half_log10, "half_log10(x)", 8192, true, log10l(x))                                          \
    X(half_sqrt, "half_sqrt(x)", 8192, true, sqrtl(x))                                             \
    X(half_rsqrt, "half_rsqrt(x)", 8192, true, 1 / sqrtl(x))                                       \
    X(half_recip, "half_recip(x)", 8192, true, 1 / x)                                              \
    X(half_divide, "half_divide(x, y)", 8192, true, x / y)                                         \
    X(half_powr, "half_powr(x, y)", 8192, true, powr_of(x, y))                                     \
    X(native_exp, "native_exp(x)", 3, true, expl(x))                                               \
    X(native_exp2, "native_exp2(x)", 3, true, exp2l(x))                                            \
    X(native_exp10, "native_exp10(x)", 3, true, exp10l(x))                                         \
    X(native_log, "native_log(x)", 4, true, logl(x))                                               \
    X(native_log2, "native_log2(x)", 4, true, log2l(x))                                            \
    X(native_log10, "native_log10(x)", 4, true, log10l(x))                                         \
    X(native_sqrt, "native_sqrt(x)", 4, true, sqrtl(x))                                            \
    X(native_rsqrt, "native_rsqrt(x)", 4, true, 1 / sqrtl(x))                                      \
    X(native_recip, "native_recip(x)", 4, isinf(x) || !(fabsl(x) >= 0x1p125L), 1 / x)              \
    X(native_powr, "native_powr(x, y)", 16, true, powr_of(x, y))                                   \
    X(native_tan, "native_tan(x)", 8, fabsl(x) < 100, either_zero(s, tanl(x)))                     \
    X(native_divide, "native_divide(x, y)", 4, isinf(y) || !(fabsl(y) >= 0x1p125L), x / y)         \
    X(native_sin, "native_sin(x)", 4, fabsl(x) < 100, either_zero(s, sinl(x)))                     \
    X(native_cos, "native_cos(x)", 4, fabsl(x) < 100, cosl(x))

/* An exact zero has a sign too, unless it comes of a denormal operand. */
static bool is_right(const struct sample *s, real expected, real ulps) {
    if (in_double)
        return is_double_within(double_of(s->result), expected, ulps) &&
               (expected != 0 || !signbit(double_of(s->result)) == !signbit(expected));
    float got = float_of(s->result);
    bool flushed = issubnormal(float_of(s->x)) || issubnormal(float_of(s->y));
    return is_within(got, expected, ulps) &&
           (expected != 0 || flushed || !signbit(got) == !signbit(expected));
}

#define JUDGE(name, text, ulps, holds, reference)                                                  \
    static bool judge_##name(const struct operation *o, const struct sample *s) {                  \
        for (int choice = 0; choice < (in_double ? 1 : 9); choice++) {                             \
            real x = in_double ? double_of(s->x) : reading(s->x, choice % 3), n = (real)s->z;      \
            real y = in_double ? double_of(s->y) : reading(s->y, choice / 3);                      \
            (void)o, (void)x, (void)y, (void)n;                                                    \
            if (!(holds) || is_right(s, reference, ulps))                                          \
                return true;                                                                       \
        }                                                                                          \
        return false;                                                                              \
    }
FUNCTIONS(JUDGE)

static void queue_function(struct operation operation, const char *text) {
    if (!in_double)
        queue_operation(operation, "%s", text);
    else if (!strncmp(text, "nan(", 4))
        queue_operation(operation, "nan(convert_ulong@(z))");
    else if (strncmp(text, "half_", 5) != 0 && strncmp(text, "native_", 7) != 0) {
        const char *type = strstr(text, "float");
        queue_operation(operation, "%.*s%s%s", type ? (int)(type - text) : 0, text,
                        type ? "double" : "", type ? type + 5 : text);
    }
}

static void queue_all(bool vectors) {
    enum type type = in_double ? DOUBLE : FLOAT;
    struct operation operation = {.result = type, .operands = {type, type, INT}};
#define QUEUE(name, text, ulps, holds, reference)                                                  \
    operation.accepts = judge_##name;                                                              \
    operation.width = vectors ? next_vector_width() : 1;                                           \
    queue_function(operation, text);
    FUNCTIONS(QUEUE)
}

int main(int count, char **arguments) {
    in_double = count > 1 && strcmp(arguments[1], "double") == 0;
    queue_all(false);
    run_operations("", in_double ? 700 : 3000);
    if (!getenv("ONLY_SCALARS")) {
        queue_all(true);
        run_operations("", in_double ? 70 : 500);
    }
    return check_finish();
}

/* convert_* with every rounding mode and saturation, and half precision in memory. */
#include <fenv.h>
#include <math.h>

#include "tests/unit/compiler/operations.h"

static const struct mode {
    const char *suffix;
    int direction;
} modes[] = {
    {"_rte", FE_TONEAREST}, {"_rtz", FE_TOWARDZERO}, {"_rtp", FE_UPWARD}, {"_rtn", FE_DOWNWARD}};

/* The multiple of 2^unit that the mode picks. A long double holds every operand exactly. */
static long double round_to(long double value, int unit, const struct mode *mode) {
    long double scaled = ldexpl(value, -unit);
    long double whole = mode->direction == FE_UPWARD       ? ceill(scaled)
                        : mode->direction == FE_DOWNWARD   ? floorl(scaled)
                        : mode->direction == FE_TOWARDZERO ? truncl(scaled)
                                                           : rintl(scaled);
    return ldexpl(whole, unit);
}

static bool integer_to_integer(const struct operation *o, const struct sample *s) {
    return s->result == (o->variant ? saturate : wrap)(o->result, s->x);
}

static bool float_to_integer(const struct operation *o, const struct sample *s) {
    long double whole = round_to(flushed(s->x), 0, o->detail);
    return s->result ==
           (isnan(whole) ? 0 : saturate(o->result, (wide)fmaxl(fminl(whole, 0x1p65L), -0x1p65L)));
}

static bool rounded_to_integer(const struct operation *o, const struct sample *s) {
    struct sample whole = {.x = bits_of(roundf(flushed(s->x))), .result = s->result};
    return float_to_integer(o, &whole);
}

static bool integer_to_float(const struct operation *o, const struct sample *s) {
    long double x = (long double)s->x;
    return s->result == bits_of(s->x ? (float)round_to(x, ilogbl(x) - 23, o->detail) : 0);
}

static float half_value(wide bits) {
    int exponent = (int)(bits >> 10 & 31), fraction = (int)(bits & 1023);
    float magnitude = exponent == 31  ? fraction ? NAN : INFINITY
                      : exponent == 0 ? ldexpf((float)fraction, -24)
                                      : ldexpf((float)(fraction + 1024), exponent - 25);
    return bits & 0x8000 ? -magnitude : magnitude;
}

static bool same_float(float got, float expected) {
    return isnan(expected) ? isnan(got) : bits_of(got) == bits_of(expected);
}

static bool half_to_float(const struct operation *o, const struct sample *s) {
    (void)o;
    return same_float(float_of(s->result), half_value(s->x));
}

static bool float_to_half(const struct operation *o, const struct sample *s) {
    const struct mode *mode = o->detail;
    float x = float_of(s->x), expected = x;
    if (isfinite(x) && x != 0) {
        expected = (float)round_to(x, ilogbf(x) < -14 ? -24 : ilogbf(x) - 10, mode);
        bool may_grow =
            mode->direction == FE_TONEAREST || mode->direction == (x > 0 ? FE_UPWARD : FE_DOWNWARD);
        if (fabsf(expected) > 65504)
            expected = copysignf(may_grow ? INFINITY : 65504, x);
    }
    return same_float(half_value(s->result), expected);
}

#define QUEUE(to, from, judge, mode, saturates, ...)                                               \
    queue_operation((struct operation){"", to, {from}, judge, mode, saturates, next_width()},      \
                    __VA_ARGS__)

int main(void) {
    for (enum type type = CHAR; type <= ULONG; type++) {
        const char *name = type_name(type);
        for (enum type from = CHAR; from <= ULONG; from++)
            QUEUE(type, from, integer_to_integer, NULL, true, "convert_%s@_sat(x)", name);
        QUEUE(type, SHORT, integer_to_integer, NULL, false, "convert_%s@(x)", name);
        QUEUE(type, UINT, integer_to_integer, NULL, false, "convert_%s@_rtp(x)", name);
        QUEUE(type, FLOAT, float_to_integer, &modes[1], true, "convert_%s@_sat(x)", name);
        QUEUE(type, FLOAT, rounded_to_integer, &modes[1], true, "convert_%s@_sat(round(x))", name);
        QUEUE(FLOAT, type, integer_to_float, &modes[0], false, "convert_float@(x)");
        for (const struct mode *mode = modes; mode < modes + COUNT_OF(modes); mode++) {
            QUEUE(type, FLOAT, float_to_integer, mode, true, "convert_%s@_sat%s(x)", name,
                  mode->suffix);
            QUEUE(FLOAT, type, integer_to_float, mode, false, "convert_float@%s(x)", mode->suffix);
        }
    }
    for (int turn = 0; turn < 3; turn++) {
        QUEUE(FLOAT, USHORT, half_to_float, NULL, false, "vload_half@(0, (half *)&x)");
        for (const struct mode *mode = modes; mode < modes + COUNT_OF(modes); mode++)
            QUEUE(USHORT, FLOAT, float_to_half, mode, false,
                  "({ ushort@ h; vstore_half@%s(x, 0, (half *)&h); h; })", mode->suffix);
    }
    run_operations("", 3000);
    return check_finish();
}

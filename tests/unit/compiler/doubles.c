/* Arithmetic on doubles and their conversions, bit for bit against the host's. */
#include <fenv.h>
#include <math.h>
#include <string.h>

#include "tests/unit/compiler/accuracy.h"

static bool is_same(double got, double expected) {
    return isnan(expected) ? isnan(got) : got == expected && !signbit(got) == !signbit(expected);
}

/* X(name, OpenCL C, reference) */
#define EXACT(X)                                                                                   \
    X(add, "x + y", x + y)                                                                         \
    X(subtract, "x - y", x - y)                                                                    \
    X(multiply, "x * y", x *y)                                                                     \
    X(divide, "x / y", x / y)                                                                      \
    X(fma, "fma(x, y, z)", fma(x, y, z))                                                           \
    X(contracted, "z - x * y", fma(-x, y, z))                                                      \
    X(sqrt, "sqrt(x)", sqrt(x))                                                                    \
    X(floor, "floor(x)", floor(x))                                                                 \
    X(ceil, "ceil(x)", ceil(x))                                                                    \
    X(trunc, "trunc(x)", trunc(x))                                                                 \
    X(rint, "rint(x)", rint(x))                                                                    \
    X(round, "round(x)", round(x))                                                                 \
    X(less, "x < y ? x : z", x < y ? x : z)                                                        \
    X(at_least, "x >= y ? x : z", x >= y ? x : z)                                                  \
    X(unequal, "x != y ? x : z", x != y ? x : z)                                                   \
    X(normal, "isnormal(x) ? y : z", isnormal(x) ? y : z)

#define JUDGE(name, text, reference)                                                               \
    static bool judge_##name(const struct operation *o, const struct sample *s) {                  \
        double x = double_of(s->x), y = double_of(s->y), z = double_of(s->z);                      \
        (void)o, (void)y, (void)z;                                                                 \
        return is_same(double_of(s->result), reference);                                           \
    }
EXACT(JUDGE)

static const struct {
    const char *suffix;
    int mode;
} roundings[] = {
    {"_rte", FE_TONEAREST}, {"_rtz", FE_TOWARDZERO}, {"_rtp", FE_UPWARD}, {"_rtn", FE_DOWNWARD}};

static bool judge_conversion(const struct operation *o, const struct sample *s) {
    enum type from = o->operands[0];
    volatile real exact = from == DOUBLE  ? double_of(s->x)
                          : from == FLOAT ? float_of(s->x)
                                          : (real)s->x;
    fesetround(o->variant);
    volatile real rounded = o->result == DOUBLE  ? (double)exact
                            : o->result == FLOAT ? (float)exact
                                                 : nearbyintl(exact);
    fesetround(FE_TONEAREST);
    if (o->result >= FLOAT)
        return is_same(o->result == FLOAT ? float_of(s->result) : double_of(s->result),
                       (double)rounded);
    return s->result ==
           (isnan(exact) ? 0 : saturate(o->result, (wide)fmaxl(fminl(rounded, 0x1p70L), -0x1p70L)));
}

static void queue_conversion(enum type from, enum type to, size_t rounding) {
    queue_operation((struct operation){.result = to,
                                       .operands = {from},
                                       .accepts = judge_conversion,
                                       .variant = roundings[rounding].mode,
                                       .width = next_width()},
                    "convert_%s@%s%s(x)", type_name(to), to < FLOAT ? "_sat" : "",
                    roundings[rounding].suffix);
}

int main(void) {
    struct operation operation = {.result = DOUBLE, .operands = {DOUBLE, DOUBLE, DOUBLE}};
#define QUEUE(name, text, reference)                                                               \
    operation.accepts = judge_##name;                                                              \
    queue_operation(operation, "%s", text);
    EXACT(QUEUE)
    run_operations("", 10000);

    for (enum type type = CHAR; type <= FLOAT; type++)
        for (size_t rounding = 0; rounding < COUNT_OF(roundings); rounding++)
            if (type >= LONG || rounding == type % COUNT_OF(roundings)) {
                queue_conversion(type, DOUBLE, rounding);
                queue_conversion(DOUBLE, type, rounding);
            }
    run_operations("", 1500);
    return check_finish();
}

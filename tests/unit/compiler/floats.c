/* Float operations that have one right answer: the rules of docs/reference/isa.md, with and without
 * an FPU.
 */
#include <float.h>
#include <math.h>

#include "heddle_hw.h"
#include "tests/unit/compiler/operations.h"

/* Rounds to 24 bits with no limit on the exponent, and then flushes. A double holds enough bits
 * that rounding twice changes nothing for sums, products, quotients and roots. */
static wide rounded(double value) {
    int exponent = 0;
    double fraction = (float)frexp(value, &exponent);
    value = isfinite(value) ? ldexp(fraction, exponent) : value;
    if (isnan(value))
        return HD_ISA_NAN;
    return bits_of((float)(fabs(value) < FLT_MIN ? copysign(0, value) : value));
}

/* The exact x * y + z, rounded to odd in a double, which then rounds to 24 bits correctly. */
static double fused(double x, double y, double z) {
    double product = x * y, sum = product + z, z_part = sum - product;
    double error = (product - (sum - z_part)) + (z - z_part);
    int exponent;
    if (!isfinite(sum) || error == 0 || fmod(ldexp(frexp(sum, &exponent), DBL_MANT_DIG), 2) != 0)
        return sum;
    return nextafter(sum, error * INFINITY);
}

#define ROUNDED(X)                                                                                 \
    X(add, x + y, x + y)                                                                           \
    X(subtract, x - y, x - y)                                                                      \
    X(multiply, (x * y), (x * y))                                                                  \
    X(divide, x / y, x / y)                                                                        \
    X(divide_by_constant, x / 3, x / 3)                                                            \
    X(reciprocal, 1 / x, 1 / x)                                                                    \
    X(root, sqrt(x), sqrt(x))                                                                      \
    X(divide_by_root, x / sqrt(y), x / float_of(rounded(sqrt(y))))                                 \
    X(difference_of_products, (x * y - z * x), fused(x, y, -float_of(rounded(z *x))))              \
    X(fma, fma(x, y, z), fused(x, y, z))                                                           \
    X(mad, mad(x, y, z), fused(x, y, z))                                                           \
    X(contracted, (x * y + z), fused(x, y, z))                                                     \
    X(contracted_difference, (x * y - z), fused(x, y, -z))                                         \
    X(contracted_negation, z - x * y, fused(-x, y, z))

/* These pass a NaN on as it is. */
#define WHOLE(X)                                                                                   \
    X(floor, floor(x), floor(x))                                                                   \
    X(ceil, ceil(x), ceil(x))                                                                      \
    X(trunc, trunc(x), trunc(x))                                                                   \
    X(rint, rint(x), rint(x))                                                                      \
    X(round, round(x), round(x))

#define COMPARISONS(X)                                                                             \
    X(less, x < y, x < y)                                                                          \
    X(at_most, x <= y, x <= y)                                                                     \
    X(not_greater, !(x > y), !(x > y))                                                             \
    X(not_at_least, !(x >= y), !(x >= y))                                                          \
    X(equal, x == y, x == y)                                                                       \
    X(unequal, x != y, x != y)                                                                     \
    X(apart, islessgreater(x, y), islessgreater(x, y))                                             \
    X(unordered, isunordered(x, y), isunordered(x, y))                                             \
    X(normal, isnormal(x), isnormal(x))                                                            \
    X(finite, isfinite(x), isfinite(x))                                                            \
    X(infinite, isinf(x), isinf(x))                                                                \
    X(nan, isnan(x), isnan(x))                                                                     \
    X(negative, signbit(x), signbit(x))

#define JUDGE(name, verdict)                                                                       \
    static bool judge_##name(const struct operation *o, const struct sample *s) {                  \
        double x = flushed(s->x), y = flushed(s->y), z = flushed(s->z);                            \
        (void)o, (void)y, (void)z;                                                                 \
        return verdict;                                                                            \
    }
#define JUDGE_ROUNDED(name, text, reference) JUDGE(name, s->result == rounded(reference))
#define JUDGE_WHOLE(name, text, reference)                                                         \
    JUDGE(name, isnan(x) ? isnan(float_of(s->result)) : s->result == rounded(reference))
#define JUDGE_COMPARISON(name, text, reference)                                                    \
    JUDGE(name, s->result == ((reference) ? o->width > 1 ? -1 : 1 : 0))
ROUNDED(JUDGE_ROUNDED)
WHOLE(JUDGE_WHOLE)
COMPARISONS(JUDGE_COMPARISON)

static void queue_all(bool vectors) {
#define QUEUE(type, name, expression)                                                              \
    queue_operation((struct operation){.result = type,                                             \
                                       .operands = {FLOAT, FLOAT, FLOAT},                          \
                                       .accepts = judge_##name,                                    \
                                       .width = vectors ? next_vector_width() : 1},                \
                    "%s", expression);
#define QUEUE_FLOAT(name, text, reference) QUEUE(FLOAT, name, #text)
#define QUEUE_INT(name, text, reference) QUEUE(INT, name, #text)
    ROUNDED(QUEUE_FLOAT)
    WHOLE(QUEUE_FLOAT)
    COMPARISONS(QUEUE_INT)
}

int main(void) {
    queue_all(false);
    run_operations("", 30000);
    queue_all(true);
    run_operations("", 1000);
    queue_all(false);
    run_operations("-cl-opt-disable", 1000);
    return check_finish();
}

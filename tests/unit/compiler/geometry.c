/* The geometric functions, and the common ones of three floats, within OpenCL's error bounds. */
#include <float.h>
#include <math.h>

#include "tests/unit/compiler/accuracy.h"

enum { MOST_ELEMENTS = 4 };

/* The vectors a and b of each width are the first elements of these. */
#define VECTORS "float4 a = (float4)(x, y, z, -y), b = (float4)(y, z, x, z);"

struct vectors {
    real a[MOST_ELEMENTS], b[MOST_ELEMENTS];
    int width;
};

typedef bool judge(const struct vectors *v, float got);

static real dot_of(const real *a, const real *b, int width) {
    real sum = 0;
    for (int i = 0; i < width; i++)
        sum += a[i] * b[i];
    return sum;
}

static real length_of(const real *a, int width) {
    return sqrtl(dot_of(a, a, width));
}

static real distance_of(const struct vectors *v) {
    real difference[MOST_ELEMENTS] = {0};
    for (int i = 0; i < v->width; i++)
        difference[i] = v->a[i] - v->b[i];
    return length_of(difference, v->width);
}

static bool has_float_square(real x) {
    return x * x >= 0x1p24L * FLT_MIN && x * x < FLT_MAX / MOST_ELEMENTS;
}

/* The bound of dot and cross is absolute, and says nothing once products overflow. */
static bool is_near_product(const struct vectors *v, float got, real expected, int epsilons) {
    real most = 0;
    for (int i = 0; i < v->width; i++)
        most = fmaxl(most, fmaxl(fabsl(v->a[i]), fabsl(v->b[i])));
    return !has_float_square(most) || is_within(got, expected, 0) ||
           fabsl(got - expected) <= most * most * epsilons * FLT_EPSILON;
}

static bool dot(const struct vectors *v, float got) {
    return is_near_product(v, got, dot_of(v->a, v->b, v->width), 2 * v->width - 1);
}

static bool cross(const struct vectors *v, float got) {
    return is_near_product(v, got, v->a[2] * v->b[0] - v->a[0] * v->b[2], 3);
}

static bool length(const struct vectors *v, float got) {
    return is_within(got, length_of(v->a, v->width), 2.75 + 0.5 * v->width);
}

/* A difference may be flushed. */
static bool distance(const struct vectors *v, float got) {
    return is_within(got, distance_of(v), 2.5 + 2 * v->width) ||
           fabsl(got - distance_of(v)) <= v->width * FLT_MIN;
}

/* Infinite elements count as ones, and then the others as zeros. A vector of zeros stays. */
static bool normalize(const struct vectors *v, float got) {
    real a[MOST_ELEMENTS] = {0};
    bool any_infinite = isinf(length_of(v->a, v->width));
    for (int i = 0; i < v->width; i++)
        a[i] = any_infinite ? copysignl(isinf(v->a[i]) != 0, v->a[i]) : v->a[i];
    real whole = length_of(a, v->width);
    return is_within(got, whole == 0 ? 0 : a[0] / whole, 2 + v->width);
}

static bool fast_length(const struct vectors *v, float got) {
    real whole = length_of(v->a, v->width);
    return !has_float_square(whole) || is_within(got, whole, 8191.5 + v->width);
}

static bool fast_distance(const struct vectors *v, float got) {
    real whole = distance_of(v);
    return !has_float_square(whole) || is_within(got, whole, 8191.5 + 2 * v->width);
}

static bool fast_normalize(const struct vectors *v, float got) {
    real whole = length_of(v->a, v->width);
    return !has_float_square(whole) || is_within(got, v->a[0] / whole, 8192 + v->width);
}

static bool clamp(const struct vectors *v, float got) {
    real x = v->a[0], least = v->a[1], most = v->a[2];
    /* A denormal that is only passed on keeps its bits. */
    return !(least <= most) || is_within(flushed(bits_of(got)), fminl(fmaxl(x, least), most), 0);
}

/* OpenCL's bound of 0.001 can only hold for ends of ordinary size. */
static bool mix(const struct vectors *v, float got) {
    real from = v->a[0], to = v->a[1], part = v->a[2];
    return !(part >= 0 && part <= 1 && fabsl(from) < 1000 && fabsl(to) < 1000) ||
           fabsl(got - (from + (to - from) * part)) <= 1e-3L;
}

static bool smoothstep(const struct vectors *v, float got) {
    real from = v->a[0], to = v->a[1], x = v->a[2];
    real t = fminl(fmaxl((x - from) / (to - from), 0), 1);
    return !(from < to && has_float_square(to - from)) || isnan(x) ||
           fabsl(got - t * t * (3 - 2 * t)) <= 1e-5L;
}

struct function {
    const char *text;
    judge *accepts;
    int least_width;
};

static bool accepts(const struct operation *operation, const struct sample *s) {
    const struct function *function = operation->detail;
    for (int choice = 0; choice < 27; choice++) {
        real x = reading(s->x, choice % 3), y = reading(s->y, choice / 3 % 3),
             z = reading(s->z, choice / 9);
        struct vectors v = {{x, y, z, -y}, {y, z, x, z}, operation->variant};
        if (function->accepts(&v, float_of(s->result)))
            return true;
    }
    return false;
}

static struct operation operation_of(const struct function *function, int elements, int width) {
    return (struct operation){"", FLOAT, {FLOAT, FLOAT, FLOAT}, accepts, function, elements, width};
}

int main(void) {
    static const struct function geometric[] = {
        {"dot(p, q)", dot, 1},
        {"cross(p, q).y", cross, 3},
        {"length(p)", length, 1},
        {"distance(p, q)", distance, 1},
        {"(p = normalize(p), *(float *)&p)", normalize, 1},
        {"fast_length(p)", fast_length, 1},
        {"fast_distance(p, q)", fast_distance, 1},
        {"(p = fast_normalize(p), *(float *)&p)", fast_normalize, 1},
    };
    static const struct function common[] = {{"clamp(x, y, z)", clamp, 1},
                                             {"mix(x, y, z)", mix, 1},
                                             {"smoothstep(x, y, z)", smoothstep, 1}};
    for (const struct function *f = geometric; f < geometric + COUNT_OF(geometric); f++)
        for (int width = f->least_width; width <= MOST_ELEMENTS; width++)
            queue_operation(operation_of(f, width, 1),
                            "({ " VECTORS " __auto_type p = a.%.*s; __auto_type q = b.%.*s; %s; })",
                            width, "xyzw", width, "xyzw", f->text);
    for (const struct function *f = common; f < common + COUNT_OF(common); f++) {
        queue_operation(operation_of(f, 0, 1), "%s", f->text);
        queue_operation(operation_of(f, 0, next_vector_width()), "%s", f->text);
    }
    run_operations("", 3000);
    return check_finish();
}

/* Lengths, for which libclc loses the squares that are flushed, and two common functions that it
 * gets wrong for NaN or denormals. */
#include "compiler/library/maths.h"

/* Whether a sum of squares is finite, and so large that a flushed term cannot matter. */
static INLINE bool is_safe(float sum) {
    return as_uint(sum) - as_uint(0x1p-100f) < INFINITE - as_uint(0x1p-100f);
}

#define GROW 0x1p86f
#define SHRINK 0x1p-66f

#define GEOMETRY(width)                                                                            \
    static RARE float any_length##width(float##width v) {                                                         \
        float sum = dot(v, v), undo = 1;                                                           \
        if (!is_safe(sum)) {                                                                       \
            v *= sum < 1 ? GROW : SHRINK;                                                          \
            undo = sum < 1 ? 1 / GROW : 1 / SHRINK;                                                \
            sum = dot(v, v);                                                                       \
        }                                                                                          \
        return __builtin_sqrtf(sum) * undo;                                                                   \
    }                                                                                              \
    LEAN float length(float##width v) { \
        float sum = dot(v, v), root = __builtin_sqrtf(sum); \
        return RARELY(!is_positive_moderate(as_uint(sum))) ? any_length##width(v) : root; \
    } \
    BUILTIN float distance(float##width a, float##width b) {                                       \
        return length(a - b);                                                                      \
    }                                                                                              \
    static RARE float##width any_direction##width(float##width v) {                                               \
        float sum = dot(v, v), last = 1;                                                           \
        if (sum < 1 && !is_safe(sum)) {                                                            \
            v *= GROW;                                                                             \
            sum = dot(v, v);                                                                       \
            if (sum == 0)                                                                          \
                return v;                                                                          \
        } else if (sum == INFINITY) {                                                              \
            if (any(isinf(v)))                                                                     \
                v = copysign(isinf(v) ? (float##width)FLT_MAX : 0, v);                             \
            /* Shrinking the elements first would flush the small ones. */                         \
            sum = dot(v * SHRINK, v * SHRINK);                                                     \
            last = SHRINK;                                                                         \
        }                                                                                          \
        return v * inverse_root(sum) * last; \
    } \
    LEAN float##width normalize(float##width v) { \
        float sum = dot(v, v); \
        float##width unit = v * inverse_root(sum); \
        return RARELY(!is_safe(sum)) ? any_direction##width(v) : unit; \
    }
GEOMETRY(2)
GEOMETRY(3)
GEOMETRY(4)

/* An infinite side outweighs a NaN. */
static RARE float any_hypotenuse(float x, float y) {
    bool is_infinite = magnitude_of(x) == INFINITE || magnitude_of(y) == INFINITE;
    return is_infinite ? INFINITY : any_length2((float2)(x, y));
}

LEAN float hypot(float x, float y) {
    float sum = fused(x, x, y * y), root = __builtin_sqrtf(sum);
    return RARELY(!is_positive_moderate(as_uint(sum))) ? any_hypotenuse(x, y) : root;
}

BUILTIN float normalize(float x) {
    return is_nan(as_uint(x)) ? x : sign(x);
}

BUILTIN float sign(float x) {
    uint bits = as_uint(x);
    return is_nan(bits) ? 0 : as_float((bits & SIGN) | (is_zero(bits) ? 0 : as_uint(1.0f)));
}
EACH_VECTOR_WIDTH(VECTOR_OF_1, float, sign)

/* A NaN gives the lower limit. */
#define CLAMP(width, limit)                                                                        \
    BUILTIN float##width clamp(float##width x, limit least, limit most) {                          \
        x = x >= least ? x : least;                                                                \
        return x > most ? most : x;                                                                \
    }
#define VECTOR_CLAMPS(width, unused) CLAMP(width, float) CLAMP(width, float##width)
CLAMP(, float)
EACH_VECTOR_WIDTH(VECTOR_CLAMPS, )

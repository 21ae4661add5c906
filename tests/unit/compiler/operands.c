#include "tests/unit/compiler/operands.h"

#include <float.h>
#include <math.h>
#include <string.h>

#include "tests/system/kernels/edge_floats.h"

const char *type_name(enum type type) {
    static const char *const names[] = {"int",  "char", "uchar", "short", "ushort", "int",
                                        "uint", "long", "ulong", "float", "double"};
    return names[type];
}

int type_bits(enum type type) {
    return type == NONE || type == FLOAT ? 32 : type == DOUBLE ? 64 : 8 << (type - CHAR) / 2;
}

wide type_least(enum type type) {
    return type < FLOAT && (type - CHAR) % 2 == 0 ? -((wide)1 << (type_bits(type) - 1)) : 0;
}

wide type_most(enum type type) {
    return type_least(type) + ((wide)1 << type_bits(type)) - 1;
}

wide wrap(enum type type, wide value) {
    wide least = type_least(type);
    return ((value - least) & (type_most(type) - least)) + least;
}

wide saturate(enum type type, wide value) {
    return value < type_least(type)  ? type_least(type)
           : value > type_most(type) ? type_most(type)
                                     : value;
}

float float_of(wide bits) {
    uint32_t word = (uint32_t)bits;
    float value;
    memcpy(&value, &word, sizeof value);
    return value;
}

double double_of(wide bits) {
    double value;
    memcpy(&value, &(uint64_t){(uint64_t)bits}, sizeof value);
    return value;
}

wide bits_of(float value) {
    uint32_t word;
    memcpy(&word, &value, sizeof word);
    return word;
}

float flushed(wide bits) {
    float value = float_of(bits);
    return fpclassify(value) == FP_SUBNORMAL ? copysignf(0, value) : value;
}

static int nudge(struct rng *rng) {
    return (int)rng_below(rng, 5) - 2;
}

/* Long runs of ones and zeros make carries and ties. */
static uint64_t random_pattern(struct rng *rng) {
    uint64_t bits = rng_u64(rng);
    for (uint32_t runs = rng_below(rng, 4); runs; runs--) {
        uint64_t run = ~0ULL >> rng_below(rng, 64) << rng_below(rng, 32);
        bits = rng_percent(rng, 50) ? bits | run : bits & ~run;
    }
    return bits;
}

static wide random_integer(struct rng *rng, enum type type) {
    uint32_t bits = (uint32_t)type_bits(type);
    wide magnitude = rng_percent(rng, 25)
                         ? ((wide)1 << rng_below(rng, bits + 1)) + nudge(rng)
                         : (wide)(random_pattern(rng) >> (64 - bits + rng_below(rng, bits)));
    return wrap(type, rng_percent(rng, 30) ? -magnitude : magnitude);
}

static wide random_float(struct rng *rng, float related) {
    uint32_t sign = rng_percent(rng, 35) ? 0x80000000 : 0;
    uint32_t fraction = random_pattern(rng) & 0x7fffff;
    switch (rng_below(rng, 10)) {
    case 0:
        return edge_floats[rng_below(rng, COUNT_OF(edge_floats))];
    case 1:
        return sign | bits_of((float)rng_below(rng, 40) / 4);
    case 2:
        return wrap(FLOAT, (sign ^ bits_of(related)) + nudge(rng));
    case 3:
    case 4:
        return sign | rng_below(rng, 256) << 23 | fraction;
    case 5:
    case 6:
        return sign | (100 + rng_below(rng, 95)) << 23 | fraction;
    default:
        return sign | (122 + rng_below(rng, 12)) << 23 | fraction;
    }
}

static uint64_t bits_of_double(double value) {
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

static const double edges[] = {0,   INFINITY, NAN,     DBL_MAX, DBL_MIN, DBL_TRUE_MIN, 1,
                               0.5, FLT_MAX,  FLT_MIN, 0x1p31,  0x1p52,  0x1p63};

enum { SIGNED_EDGES = 2 * COUNT_OF(edges) };

static wide edge(enum type type, size_t number) {
    double value = number % 2 ? -edges[number / 2] : edges[number / 2];
    return type == DOUBLE ? bits_of_double(value) : bits_of((float)value);
}

void use_edges(struct sample *sample, const enum type types[OPERANDS], size_t number) {
    if (number >= (size_t)SIGNED_EDGES * SIGNED_EDGES)
        return;
    if (types[0] >= FLOAT)
        sample->x = edge(types[0], number % SIGNED_EDGES);
    if (types[1] >= FLOAT)
        sample->y = edge(types[1], number / SIGNED_EDGES);
}

static wide random_double(struct rng *rng, double related) {
    /* The first exponent of a range, and their number: denormals, all, a float's, and ever nearer
     * to 1. */
    static const uint32_t ranges[][2] = {{0, 2},     {0, 2048},  {860, 300},
                                         {990, 100}, {1020, 14}, {1018, 10}};
    uint64_t sign = (uint64_t)rng_percent(rng, 35) << 63;
    uint32_t choice = rng_below(rng, COUNT_OF(ranges) + 3);
    if (choice == 0)
        return sign | bits_of_double(edges[rng_below(rng, COUNT_OF(edges))]);
    if (choice == 1)
        return sign | bits_of_double(rng_below(rng, 40) / 4.0);
    if (choice == 2)
        return wrap(DOUBLE, (wide)(sign ^ bits_of_double(related)) + nudge(rng));
    uint64_t exponent = ranges[choice - 3][0] + rng_below(rng, ranges[choice - 3][1]);
    return sign | exponent << 52 | random_pattern(rng) >> 12;
}

static wide random_operand(struct rng *rng, enum type type, double related) {
    return type == NONE     ? 0
           : type == FLOAT  ? random_float(rng, (float)related)
           : type == DOUBLE ? random_double(rng, related)
                            : random_integer(rng, type);
}

struct sample random_operands(struct rng *rng, const enum type types[OPERANDS]) {
    struct sample s = {.x = random_operand(rng, types[0], 1)};
    if (types[0] == DOUBLE) {
        s.y = random_operand(rng, types[1],
                             rng_percent(rng, 70) ? double_of(s.x) : DBL_MIN / double_of(s.x));
        s.z = random_operand(rng, types[2], -double_of(s.x) * double_of(s.y));
        return s;
    }
    float x = float_of(s.x);
    s.y = random_operand(rng, types[1], rng_percent(rng, 70) ? x : 0x1p-126F / x);
    s.z = random_operand(rng, types[2], -x * float_of(s.y));
    return s;
}

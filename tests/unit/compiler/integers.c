/* Integer operators and built-in functions of every type, against 128-bit arithmetic. */
#include "tests/unit/compiler/operations.h"

typedef unsigned __int128 unsigned_wide;

static wide magnitude(wide x) {
    return x < 0 ? -x : x;
}

static uint64_t pattern(enum type type, wide x) {
    return (uint64_t)x & (~0ULL >> (64 - type_bits(type)));
}

static wide high_half(enum type type, wide x, wide y) {
    return type == ULONG ? (wide)((unsigned_wide)x * y >> 64) : x * y >> type_bits(type);
}

static wide mad_sat(enum type type, wide x, wide y, wide z) {
    return type == ULONG && high_half(type, x, y) ? type_most(type) : saturate(type, x * y + z);
}

static wide rotated(enum type type, wide x, wide y) {
    unsigned_wide shifted = (unsigned_wide)pattern(type, x) << (y & (type_bits(type) - 1));
    return (wide)(shifted | shifted >> type_bits(type));
}

/* A scalar is promoted to int before it is shifted. */
static int shift_count(const struct operation *o, wide y) {
    int bits = type_bits(o->result);
    return (int)(y & ((o->width == 1 && bits < 32 ? 32 : bits) - 1));
}

/* X(name, OpenCL C, when it is defined, reference). The result is converted to the type. */
#define DIVISIBLE (y != 0 && x / y <= type_most(type))
#define FUNCTIONS(X)                                                                               \
    X(divide, "x / y", DIVISIBLE, x / y)                                                           \
    X(remainder, "x % y", DIVISIBLE, x % y)                                                        \
    X(divide_by_7, "x / (T@)7", true, x / 7)                                                       \
    X(modulo_100, "x % (T@)100", true, x % 100)                                                    \
    X(divide_by_16, "x / (T@)16", true, x / 16)                                                    \
    X(shift_left, "x << y", true, (wide)((unsigned_wide)x << shift_count(o, y)))                   \
    X(shift_right, "x >> y", true, x >> shift_count(o, y))                                         \
    X(abs, "abs(x)", true, magnitude(x))                                                           \
    X(abs_diff, "abs_diff(x, y)", true, magnitude(x - y))                                          \
    X(add_sat, "add_sat(x, y)", true, saturate(type, x + y))                                       \
    X(sub_sat, "sub_sat(x, y)", true, saturate(type, x - y))                                       \
    X(hadd, "hadd(x, y)", true, (x + y) >> 1)                                                      \
    X(rhadd, "rhadd(x, y)", true, (x + y + 1) >> 1)                                                \
    X(clamp, "clamp(x, y, z)", y <= z, x < y ? y : x > z ? z : x)                                  \
    X(clz, "clz(x)", true, x ? __builtin_clzll(pattern(type, x)) - 64 + bits : bits)               \
    X(ctz, "ctz(x)", true, x ? __builtin_ctzll(pattern(type, x)) : bits)                           \
    X(popcount, "popcount(x)", true, __builtin_popcountll(pattern(type, x)))                       \
    X(mad_hi, "mad_hi(x, y, z)", true, high_half(type, x, y) + z)                                  \
    X(mad_sat, "mad_sat(x, y, z)", true, mad_sat(type, x, y, z))                                   \
    X(rotate, "rotate(x, y)", true, rotated(type, x, y))                                           \
    X(bitselect, "bitselect(x, y, z)", true, (x & ~z) | (y & z))                                   \
    X(select, "select(x, y, z)", true, (o->width > 1 ? pattern(type, z) >> (bits - 1) : z) ? y : x)

#define JUDGE(name, text, is_defined, reference)                                                   \
    static bool judge_##name(const struct operation *o, const struct sample *s) {                  \
        enum type type = o->result;                                                                \
        wide x = s->x, y = s->y, z = s->z, bits = type_bits(type);                                 \
        (void)y, (void)z, (void)bits;                                                              \
        return !(is_defined) || s->result == wrap(type, reference);                                \
    }
FUNCTIONS(JUDGE)

int main(void) {
    for (enum type type = CHAR; type <= ULONG; type++) {
        struct operation operation = {.result = type, .operands = {type, type, type}};

#define QUEUE(name, text, is_defined, reference)                                                   \
    operation.accepts = judge_##name;                                                              \
    operation.width = next_width();                                                                \
    queue_operation(operation, "({ typedef %s@ T@; convert_%s@(%s); })", type_name(type),          \
                    type_name(type), text);
        FUNCTIONS(QUEUE)
    }
    run_operations("-cl-std=CL3.0", 2000);
    return check_finish();
}

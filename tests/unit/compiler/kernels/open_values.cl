// Where OpenCL leaves a value open, it is some value, and the rest runs as written.
#include "tests/unit/compiler/expect.cl"

#pragma clang diagnostic ignored "-Weverything"

// The optimiser cannot see through this.
CALLED long stored(long value) {
    volatile long copy = value;
    return copy;
}

// One of the two branches is taken, and two uses agree.
#define EXPECT_SOME_VALUE(expression)                                                              \
    {                                                                                              \
        __auto_type open = (expression);                                                           \
        volatile int ways = 0;                                                                     \
        if (open > 3)                                                                              \
            ways += 1;                                                                             \
        if (stored(open) <= 3)                                                                     \
            ways += 1;                                                                             \
        EXPECT(ways == 1);                                                                         \
        EXPECT(stored((open | 1) & 1) == 1);                                                       \
    }

#define DIVISIONS(type)                                                                            \
    TEST(zero_divisor_of_##type) {                                                                 \
        type x = data[ID + 20], n = data[ID] & 1, quotient = x / n, remainder = x % n;             \
        EXPECT((n == 0 ? 99 : quotient) == stored(ID & 1 ? ID + 20 : 99));                         \
        EXPECT((n == 0 ? 99 : remainder) == stored(ID & 1 ? 0 : 99));                              \
        EXPECT(stored(quotient) == stored(ID & 1 ? ID + 20 : 0));                                  \
        EXPECT(stored(remainder) == stored(ID & 1 ? 0 : ID + 20));                                 \
        type##3 divisors = (type##3)(n, 0, 2), parts = (type##3)(x) / divisors;                    \
        EXPECT((divisors.x == 0 ? 99 : parts.x) == stored(ID & 1 ? ID + 20 : 99));                 \
        EXPECT(parts.z == (ID + 20) / 2 && parts.y == 0);                                          \
    }
DIVISIONS(char)
DIVISIONS(ushort)
DIVISIONS(int)
DIVISIONS(uint)
DIVISIONS(long)
DIVISIONS(ulong)

int ratio(int x, int n) {
    return x / n;
}

TEST(constant_divisions) {
    const int zero = 0;
    int x = data[5];
    EXPECT_SOME_VALUE(x / 0)
    EXPECT_SOME_VALUE(ratio(x, 0))
    EXPECT((1 / 0 & 0) + 7 == 7 && (1L % zero | 1) != 0 && (5 / (1 / 0) ? 2 : 2) == 2);
    EXPECT(((int2)(8) / 0 | 1).y % 2 != 0 && (INT_MIN / -1 | 1) % 2 != 0);
    x /= 0;
    EXPECT_SOME_VALUE(x)
}

TEST(least_integer_by_minus_one) {
    int least = INT_MIN + data[0], minus_one = -data[1], quotient = least / minus_one;
    EXPECT(quotient == INT_MIN && least % minus_one == 0 && ratio(INT_MIN, -1) == INT_MIN);
    EXPECT(least / -1 == INT_MIN && LONG_MIN / (long)minus_one == LONG_MIN);
    EXPECT(all((char2)(-128) / (char2)(-1, minus_one) == (char)-128));
}

#define CASTS(type)                                                                                \
    EXPECT((type)1e20f == (type)huge && (type)-1e20f == (type)-huge && (type)NAN == (type)nan);    \
    EXPECT((((type)1e20f & 0) | 5) == 5 && (type)300.0f == (type)(300.0f + data[0]));              \
    EXPECT(convert_##type(1e20f) == convert_##type(huge));                                         \
    EXPECT_SOME_VALUE((type)known)

TEST(conversions_out_of_range) {
    float huge = data[1] * 1e20f, nan = data[0] * INFINITY, known = 1e30f;
    CASTS(char)
    CASTS(ushort)
    CASTS(int)
    CASTS(uint)
    CASTS(long)
    EXPECT_SOME_VALUE(__builtin_convertvector((float2)(known, 1), int2).x)
}

typedef struct {
    int set, unset;
    char bytes[3];
} Partly;

int sometimes_returns(int x) {
    if (x > 100)
        return 1;
}

TEST(unset_variables) {
    int scalar, small[4], sometimes;
    bool flag;
    float number;
    int4 vector;
    Partly record;
    union {
        char narrow;
        long wide;
    } either;
    small[0] = vector.x = record.set = either.narrow = 1;
    if (data[ID] > 100)
        sometimes = 5;
    Partly copy = record;
    EXPECT_SOME_VALUE(scalar)
    EXPECT_SOME_VALUE(sometimes)
    EXPECT_SOME_VALUE(flag * 4)
    EXPECT_SOME_VALUE(as_int(number))
    EXPECT_SOME_VALUE(small[2])
    EXPECT_SOME_VALUE(vector.z)
    EXPECT_SOME_VALUE(copy.unset)
    EXPECT_SOME_VALUE(either.wide)
    EXPECT_SOME_VALUE(sometimes_returns(ID))
    EXPECT(stored(scalar) == stored(scalar ^ 5 ^ data[5]) && vector.x + copy.set == 2);
}

TEST(unset_array_in_memory) {
    for (int round = 0; round < data[2]; round++) {
        int large[40];
        int early = large[7];
        large[data[ID] + 10] = 77 + round;
        EXPECT(stored(early) == large[data[7]] && large[ID + 10] == 77 + round);
        large[data[7]] = 1234;
        EXPECT(large[data[3] + 4] == 1234);
    }
}

TEST(unset_after_a_jump) {
    if (data[1])
        goto past;
    int skipped = 9;
past:
    EXPECT_SOME_VALUE(skipped)
}

TEST(signed_integers_wrap) {
    int most = INT_MAX - data[0], least = INT_MIN + data[0], steps = 0;
    EXPECT(!(most + 1 > most) && most * 2 / 2 == -1 && -least < 0 && !(least - 1L > least));
    EXPECT(abs(least) == 0x80000000u && (int)abs(least) < 0 && abs(INT_MIN) == 0x80000000u);
    EXPECT(abs(LONG_MIN + data[0]) >> 63 && abs_diff(least, most) == UINT_MAX);
    EXPECT(__builtin_abs(least) < 0 && mad_hi(most, most, most) < 0);
    for (int i = data[1]; i > 0; i += i)
        steps++;
    EXPECT(steps == 31);
    EXPECT_SOME_VALUE(mad24(INT_MAX, INT_MAX, INT_MAX))
    EXPECT_SOME_VALUE(clamp(ID, 6, 2))
    EXPECT_SOME_VALUE((int)clamp((float)ID, 6.0f, 2.0f))
}

TEST(counts_and_shifts) {
    int zero = data[0], known = 0;
    EXPECT(clz(zero) == 32 && ctz(zero) == 32 && clz((long)known) == 64);
    EXPECT(__builtin_clz(known) == 32 && __builtin_ctz(known) == 32 && __builtin_ctz(zero) == 32);
    EXPECT(1 << 33 == 2 && data[1] << data[33] == 2 && -8L >> 65 == -4);
    EXPECT(((char2)(1) << (char2)(9)).x == 2 && rotate(1, 32 + known) == 1);
}

TEST(components_that_do_not_exist) {
    int4 four = vload4(1, data);
    int3 three = four.xyz;
    int past = 9, fourth = 3;
    EXPECT_SOME_VALUE(four[past])
    EXPECT_SOME_VALUE(four[data[200]])
    EXPECT_SOME_VALUE(three[fourth])
    EXPECT_SOME_VALUE(three.hi.y)
    EXPECT_SOME_VALUE(three.odd.y)
    EXPECT_SOME_VALUE((three + 1).hi.y)
    EXPECT_SOME_VALUE(as_int4(three).w)
    three[fourth] = three.hi.y = -1;
    four[past] = -1;
    EXPECT(all(three == (int3)(4, 5, 6)) && all(four == (int4)(4, -1, 6, 7)));
}

TEST(any_byte_but_zero_is_true) {
    bool flag = *(global bool *)(data + ID);
    EXPECT(flag == (ID != 0) && stored(!flag) == (ID == 0));
}

// The program's functions have the names of built-in ones.
#include "tests/unit/compiler/expect.cl"

#define OVERLOAD __attribute__((overloadable))

typedef struct {
    float re, im;
} Complex;

OVERLOAD int fma(int a, int b, int c) {
    return a * b + c + 1000;
}

Complex exp(Complex z) OVERLOAD;

OVERLOAD float length(Complex z) {
    return length((float2)(z.re, z.im));
}

OVERLOAD Complex exp(Complex z) {
    return (Complex){exp(z.re) * cos(z.im), exp(z.re) * sin(z.im)};
}

TEST(overloads_join_the_built_in_ones) {
    float x = data[3] * 0.5f;
    EXPECT(fma(ID, 2, 1) == 2 * ID + 1001 && fma(x, x, 0.5f) == 2.75f);
    EXPECT(fma((float2)(x), (float2)(2), (float2)(x)).y == 4.5f);
    EXPECT(length((Complex){3, 4}) == 5 && exp((Complex){x, 0}).re == exp(x));
}

static OVERLOAD Complex sign(Complex z) {
    return z;
}

static OVERLOAD float sign(float x) {
    return 7 * x;
}

// The library's own functions call the built-in one.
OVERLOAD float mad(float a, float b, float c) {
    return 42;
}

TEST(a_definition_replaces_one_overload) {
    EXPECT(sign(2.0f) == 14 && sign((float2)(-2)).x == -1 && sign((Complex){3, 4}).im == 4);
    EXPECT(mad(1.0f, 2.0f, 3.0f) == 42 && fabs(log1p((float)data[1]) - M_LN2_F) < 1e-6f);
}

int max(int a, int b) {
    return a > b ? a + 100 : b + 100;
}

static uint rotate(uint x, uint n) {
    return x >> n | x << (32 - n);
}

static float clamp(float x, float least, float most) {
    return x + least + most;
}

float mix(float a, float b, float t);

TEST(functions_that_are_not_overloadable) {
    uint x = data[8];
    EXPECT(max(ID, 9) == 109 && max(x, 9) == 109 && max((char)1, (short)2) == 102);
    EXPECT(max(1.5f, 2.5f) == 2.5f && max(1L << 40, 1L) == 1L << 40 && max((int2)(1), 2).x == 2);
    EXPECT(rotate(x, 2) == 2 && mix(1, 2, 3) == 6);
    EXPECT(clamp(2.5f, 0, 1) == 3.5f && clamp((float4)(2.5f), 0.0f, 1.0f).w == 1);
}

float mix(float a, float b, float t) {
    return a + b + t;
}

TEST(dot) {
    int max = 3;
    EXPECT(dot((float2)(1, 2), (float2)(max, 4)) == 11);
}

/* The RTL's FMA unit against the C library's arithmetic, on edge cases and seeded random vectors.
 * Operations of all kinds follow each other without a gap, as they do in the core. */
#include "tests/support/check.h"
#include "tests/support/rng.h"
#include "tests/unit/rtl/fpu_unit.h"
#include "tests/unit/sim/reference.h"

enum { RANDOM_VECTORS = 10 * 1000 * 1000, BIAS = 127, FRACTION_BITS = 23 };

struct operation {
    const char *name;
    enum hd_mnemonic mnemonic;
    enum hd_format format;
    enum hd_unit unit;
    uint32_t word;
};

static const struct operation operations[] = {
#define OPERATION(NAME, text, FORMAT, GROUP, mask, match)                                          \
    {text, HD_##NAME, HD_FORMAT_##FORMAT, HD_UNIT_##GROUP, match},
    HD_INSTRUCTIONS(OPERATION)
#undef OPERATION
};

static const struct operation *floats[COUNT_OF(operations)];
static uint32_t float_count;

struct vector {
    const struct operation *operation;
    uint32_t a, b, c;
};

/* Feeds a vector in, and checks the one that comes out. */
static void feed(struct vector vector) {
    static struct vector in_flight[FPU_CYCLES];
    static size_t fed;

    uint32_t word = vector.operation->word | 1U << HD_FIELD_RA_LOW;
    if (vector.operation->format != HD_FORMAT_UNARY)
        word |= 2U << HD_FIELD_B_LOW;
    if (vector.operation->format == HD_FORMAT_TERNARY)
        word |= 3U << HD_FIELD_RC_LOW;
    uint32_t got = fpu_step(word, vector.a, vector.b, vector.c);

    in_flight[fed++ % FPU_CYCLES] = vector;
    struct vector done = in_flight[fed % FPU_CYCLES];
    if (!done.operation)
        return;
    uint32_t expected = reference(done.operation->mnemonic, done.a, done.b, done.c);
    CHECK_THAT(got == expected, "%s %08x %08x %08x is %08x, not %08x", done.operation->name, done.a,
               done.b, done.c, got, expected);
}

static void drain(void) {
    for (int i = 0; i < FPU_CYCLES; i++)
        feed((struct vector){.operation = floats[0]});
}

static void every_operation_on_every_edge(void) {
    for (uint32_t n = 0; n < float_count; n++)
        for (int i = 0; i < EDGES * EDGES * EDGES; i++) {
            uint32_t b = float_edges[i / EDGES % EDGES], c = float_edges[i / EDGES / EDGES];
            feed((struct vector){floats[n], float_edges[i % EDGES], b, c});
            feed((struct vector){floats[n], integer_edges[i % EDGES], b ^ 0x80000000, c});
        }
    drain();
}

/* Runs of equal bits and lone bits provoke ties and long carries. */
static uint32_t random_bits(struct rng *rng) {
    uint32_t one = 1U << rng_below(rng, 32), other = 1U << rng_below(rng, 32);
    uint32_t run = (one - 1) ^ (other - 1);
    switch (rng_below(rng, 6)) {
    case 0:
        return run;
    case 1:
        return ~run;
    case 2:
        return one | other;
    case 3:
        return rng_u32(rng) & run;
    default:
        return rng_u32(rng);
    }
}

static uint32_t random_float(struct rng *rng, int exponent) {
    exponent = exponent < 0 ? 0 : exponent > 255 ? 255 : exponent;
    return (rng_u32(rng) & 0x80000000) | (uint32_t)exponent << FRACTION_BITS |
           (random_bits(rng) & ((1U << FRACTION_BITS) - 1));
}

static int near(struct rng *rng, int centre, int reach) {
    return centre - reach + (int)rng_below(rng, 2 * reach + 1);
}

static struct vector random_vector(struct rng *rng) {
    /* Half of them are fused, a quarter round in other ways, and the rest may be anything. */
    uint32_t pick = rng_below(rng, 4);
    uint32_t index = pick < 2    ? HD_FMA - HD_FADD + rng_below(rng, 3)
                     : pick == 2 ? rng_below(rng, HD_FOEQ - HD_FADD)
                                 : rng_below(rng, float_count);
    struct vector vector = {floats[index], random_bits(rng), random_bits(rng), random_bits(rng)};
    if (rng_percent(rng, 10))
        return vector;

    /* The product lies anywhere, or where it underflows or overflows. */
    static const int products[] = {0, 255, BIAS, BIAS};
    uint32_t kind = rng_below(rng, COUNT_OF(products));
    int product = near(rng, products[kind], kind < 2 ? 2 : BIAS);
    int a = (int)rng_below(rng, 256);
    enum hd_mnemonic mnemonic = vector.operation->mnemonic;
    bool multiplies = vector.operation->format == HD_FORMAT_TERNARY || mnemonic == HD_FMUL;

    if (mnemonic >= HD_FTOI && mnemonic <= HD_FTOI_UP)
        vector.a = random_float(rng, near(rng, BIAS + 16, 20));
    else if (mnemonic != HD_ITOF && mnemonic != HD_UTOF)
        vector.a = random_float(rng, a);
    vector.b = random_float(rng, multiplies ? product - a + BIAS : near(rng, a, 30));
    vector.c = random_float(rng, near(rng, product, rng_percent(rng, 50) ? 3 : 60));

    /* Nearly complete cancellation. */
    uint32_t nudge = (uint32_t)near(rng, 0, 2) + (rng_u32(rng) & 0x80000000);
    if (rng_percent(rng, 25) && multiplies)
        vector.c = reference(HD_FMUL, vector.a, vector.b, 0) + nudge;
    else if (rng_percent(rng, 25) && !multiplies)
        vector.b = vector.a + nudge;
    return vector;
}

static void ten_million_random_vectors(void) {
    struct rng rng = {1};
    for (int i = 0; i < RANDOM_VECTORS; i++)
        feed(random_vector(&rng));
    drain();
}

int main(void) {
    for (size_t i = 0; i < COUNT_OF(operations); i++)
        if (operations[i].unit == HD_UNIT_FLOAT)
            floats[float_count++] = &operations[i];
    RUN(every_operation_on_every_edge);
    RUN(ten_million_random_vectors);
    return check_finish();
}

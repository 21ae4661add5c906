/* Every instruction that computes, on every pair of edge values and with each kind of operand b. */
#include <fenv.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "tests/unit/sim/reference.h"
#include "tests/unit/sim/rig.h"

enum { PAIRS = EDGES * EDGES, GROUP = 8, BATCH = 16, CONSTANT = 0x40490fdb };

static const struct instruction {
    const char *name;
    enum hd_mnemonic mnemonic;
    enum hd_format format;
    enum hd_unit unit;
    uint32_t word;
} instructions[] = {
#define ROW(NAME, mnemonic, FORMAT, GROUP, mask, match)                                            \
    {mnemonic, HD_##NAME, HD_FORMAT_##FORMAT, HD_UNIT_##GROUP, match},
    HD_INSTRUCTIONS(ROW)};

/* An operand b as assembly. All but the register have the same value in every lane. */
struct operand {
    const char *text;
    int32_t value;
};

static const struct operand flexible[] = {
    {"r2", 0}, {"c23", CONSTANT}, {"-32", -32}, {"31", 31}, {0}};
static const struct operand imm14[] = {{"-8192", -8192}, {"8191", 8191}, {"-1", -1}, {0}};
static const struct operand imm20[] = {{"-524288", -524288}, {"524287", 524287}, {0}};
static const struct operand only_register[] = {{"r2", 0}, {0}};

/* Code that leaves the result in r4, given the operands in r1 to r3. An atomic works on the word at
 * r5, and spoils the result unless it returns the old word. */
#define AROUND_ATOMIC(code)                                                                        \
    "stw [r5 + 0], r1;" code "; ldw r4, [r5 + 0]; xor r6, r6, r1; xor r4, r4, r6;"
static const struct {
    const char *code;
    const struct operand *operands;
} formats[HD_FORMAT_BARE + 1] = {
    [HD_FORMAT_BINARY] = {"%s r4, r1, %s;", flexible},
    [HD_FORMAT_UNARY] = {"%s r4, r1%.0s;", only_register},
    [HD_FORMAT_MOVE] = {"%s r4, %s;", flexible},
    [HD_FORMAT_TERNARY] = {"%s r4, r1, %s, r3;", flexible},
    [HD_FORMAT_IMMEDIATE] = {"%s r4, r1, %s;", imm14},
    [HD_FORMAT_WIDE] = {"%s r4, %s;", imm20},
    [HD_FORMAT_BRANCH] = {"li r4, 1; %s r1, %s, 2; li r4, 0;", flexible},
    [HD_FORMAT_ATOMIC] = {AROUND_ATOMIC("%s r6, [r5], %s"), only_register},
    [HD_FORMAT_COMPARE_SWAP] = {AROUND_ATOMIC("%s r6, [r5], %s, r3"), flexible},
};

struct trial {
    const struct instruction *instruction;
    const struct operand *b;
};

struct batch {
    const uint32_t *edges;
    uint32_t items;
    size_t count;
    struct trial trials[BATCH];
};

/* DATA holds arrays of `items` words: a, b, c, and then each trial's results. */
static char *batch_source(const struct batch *batch) {
    char *source;
    size_t size;
    FILE *text = open_memstream(&source, &size);
    REQUIRE(text, "out of memory");
    fputs("lid.x r5, c3; add4 r5, r5, c22; ldw r1, [r5 + 0]; add r5, r5, c24; ldw r2, [r5 + 0];"
          "add r5, r5, c24; ldw r3, [r5 + 0];",
          text);
    for (const struct trial *trial = batch->trials; trial < batch->trials + batch->count; trial++) {
        fputs("add r5, r5, c24;", text);
        fprintf(text, formats[trial->instruction->format].code, trial->instruction->name,
                trial->b->text);
        fputs("stw [r5 + 0], r4;", text);
    }
    fputs("exit", text);
    fclose(text);
    return source;
}

static void run_batch(struct batch *batch) {
    uint32_t items = batch->items;
    uint32_t *a = rig.data, *b = a + items, *c = b + items, *results = c + items;
    for (uint32_t i = 0; i < items; i++) {
        a[i] = batch->edges[i % EDGES];
        b[i] = batch->edges[i / EDGES];
        c[i] = batch->edges[(i + i / EDGES * 7) % EDGES];
    }
    memset(results, 0xa5, BATCH * items * sizeof *results);
    char *source = batch_source(batch);
    uint32_t group = items == PAIRS ? 2 * GROUP : GROUP;

    /* The host program's rounding mode must not leak into the device. */
    fesetround(FE_UPWARD);
    struct outcome outcome = run_launch(&(struct launch){.source = source,
                                                         .size = {group},
                                                         .groups = {items / group},
                                                         .arguments = {CONSTANT, 4 * items}});
    REQUIRE(fegetround() == FE_UPWARD, "the simulator changed the rounding mode");
    fesetround(FE_TONEAREST);
    CHECK_EQ(outcome.fault, HD_FAULT_NONE);

    for (const struct trial *trial = batch->trials; trial < batch->trials + batch->count; trial++)
        for (uint32_t i = 0; i < items; i++, results++) {
            uint32_t b_value = trial->b->value ? (uint32_t)trial->b->value : b[i];
            uint32_t expected = reference(trial->instruction->mnemonic, a[i], b_value, c[i]);
            CHECK_THAT(*results == expected, "%s of 0x%x, 0x%x (%s), 0x%x is 0x%x, not 0x%x",
                       trial->instruction->name, a[i], b_value, trial->b->text, c[i], *results,
                       expected);
        }
    free(source);
    batch->count = 0;
}

/* lid has its own test, with the other IDs. */
static bool belongs(const struct instruction *instruction, enum hd_unit unit) {
    return instruction->unit == unit && formats[instruction->format].code &&
           hd_decode(&rig.config, instruction->word).mnemonic != HD_ILLEGAL &&
           strncmp(instruction->name, "lid", 3) != 0;
}

static void try_unit(enum hd_unit unit, const uint32_t *edges, const char *only) {
    struct batch pairs = {.edges = edges, .items = PAIRS},
                 singles = {.edges = edges, .items = EDGES};
    for (const struct instruction *instruction = instructions;
         instruction < instructions + COUNT_OF(instructions); instruction++) {
        if (!belongs(instruction, unit) || !strstr(instruction->name, only))
            continue;
        for (const struct operand *b = formats[instruction->format].operands; b->text; b++) {
            struct batch *batch = b->value ? &singles : &pairs;
            if (batch->count == BATCH)
                run_batch(batch);
            batch->trials[batch->count++] = (struct trial){instruction, b};
        }
    }
    run_batch(&pairs);
    run_batch(&singles);
}

int main(int argc, char **argv) {
    rig.options.lockstep = true;
    rig_open(argc, argv);
    if (check_case("integer_instructions"))
        try_unit(HD_UNIT_INTEGER, integer_edges, "");
    if (check_case("branches"))
        try_unit(HD_UNIT_CONTROL, integer_edges, "");
    if (check_case("atomics"))
        try_unit(HD_UNIT_MEMORY, integer_edges, "");
    if (rig.config.fma_units && check_case("float_instructions"))
        try_unit(HD_UNIT_FLOAT, float_edges, "");
    if (rig.config.fma_units && check_case("conversions_of_integers"))
        try_unit(HD_UNIT_FLOAT, integer_edges, "tof");
    if (rig.config.fma_units && check_case("choices_of_floats"))
        try_unit(HD_UNIT_INTEGER, float_edges, "fm");
    return rig_finish();
}

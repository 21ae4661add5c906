/* Random programs whose lanes diverge and race for the same words, which no compiled test may do.
 * Lock-step is the judge. RACE_SEEDS=n runs more of them. */
#include <stdio.h>
#include <stdlib.h>

#include "tests/support/rng.h"
#include "tests/unit/sim/rig.h"

enum { DEFAULT_SEEDS = 12, BLOCKS = 3, STEPS = 14, LOCAL_BYTES = 512, PRIVATE_BYTES = 16 };

/* r0 to r7 hold data, r8 the global ID, r9 an address, r10 a return address, r11 a loop's count. */
enum { DATA_REGISTERS = 8 };

struct writer {
    FILE *text;
    struct rng rng;
};

#define PICK(writer, ...)                                                                          \
    ((const char *[]){                                                                             \
        __VA_ARGS__})[rng_below(&(writer)->rng, COUNT_OF(((const char *[]){__VA_ARGS__})))]

/* Writes `code` with a random data register for each `$`. */
static void emit(struct writer *writer, const char *code) {
    for (; *code; code++)
        if (*code == '$')
            fprintf(writer->text, "r%u", rng_below(&writer->rng, DATA_REGISTERS));
        else
            fputc(*code, writer->text);
}

static void emit_arithmetic(struct writer *writer) {
    if (rig.config.fma_units && rng_percent(&writer->rng, 30))
        emit(writer,
             PICK(writer, "fma $, $, $, $;", "fadd $, $, $;", "itof $, $;", "folt $, $, $;"));
    else
        emit(writer,
             PICK(writer, "add $, $, r8;", "xor $, $, $;", "mad $, $, $, r8;", "rol $, $, $;",
                  "sel $, $, c23, $;", "mulhu $, $, c23;", "add $, $, c0;", "lid.x $, $;"));
}

/* Puts in r9 an aligned address of any window: scattered, consecutive, or the same in all lanes. */
static void emit_address(struct writer *writer) {
    const struct {
        const char *base;
        uint32_t words;
    } windows[] = {{"c22", 16},
                   {"c22", 8192},
                   {"c24", 4},
                   {"c24", LOCAL_BYTES / 4},
                   {"c25", PRIVATE_BYTES / 4}};
    uint32_t window = rng_below(&writer->rng, COUNT_OF(windows));
    emit(writer, PICK(writer, "mov r9, $;", "mov r9, r8;", "add r9, r8, 5;", "shl r9, r8, 7;",
                      "mov r9, c0;"));
    fprintf(writer->text, "andi r9, r9, %u; add4 r9, r9, %s;", windows[window].words - 1,
            windows[window].base);
}

static void emit_access(struct writer *writer) {
    emit(writer, PICK(writer, "ldw $, [r9 + 0];", "ldb $, [r9 + 3];", "ldhu $, [r9 + 2];",
                      "stw [r9 + 0], $;", "stb [r9 + 1], $;", "sth [r9 + 2], $;",
                      "stw [r9 + 0], $; ldw $, [r9 + 0];", "atom.add $, [r9], $;",
                      "atom.xchg $, [r9], $;", "ldw r0, [r9 + 0]; atom.cas $, [r9], r0, $;"));
}

static void emit_step(struct writer *writer, int label) {
    bool skips = rng_percent(&writer->rng, 25);
    if (skips) {
        emit(writer, PICK(writer, "blt $, $,", "bgeu $, $,", "and r9, r8, 1; beq r9, 0,"));
        fprintf(writer->text, " skip%d;", label);
    }
    uint32_t kind = rng_below(&writer->rng, 20);
    if (kind < 10) {
        emit_address(writer);
        emit_access(writer);
    } else if (kind < 12) {
        emit(writer, PICK(writer, "call r10, function;", "call r10, function;", "prt.end $;"));
    }
    if (skips)
        fprintf(writer->text, "skip%d: ", label);
    emit_arithmetic(writer);
}

static char *random_program(struct writer *writer) {
    char *source;
    size_t size;
    REQUIRE((writer->text = open_memstream(&source, &size)), "out of memory");
    emit(writer, "jmp main; function: mad $, $, c23, $; jr r10; main: lid.x r8, c3;");
    for (int number = 0; number < DATA_REGISTERS; number++)
        fprintf(writer->text, "mad r%d, r8, c23, r%d;", number, (number + 1) % DATA_REGISTERS);
    for (int block = 0; block < BLOCKS; block++) {
        emit(writer, PICK(writer, "li r11, 1;", "and r11, $, 1;"));
        fprintf(writer->text, "loop%d: sub r11, r11, 1;", block);
        for (int step = 0; step < STEPS; step++)
            emit_step(writer, block * STEPS + step);
        fprintf(writer->text, "bge r11, 0, loop%d; %s", block, PICK(writer, "bar;", ""));
    }
    emit(writer, "exit");
    fclose(writer->text);
    return source;
}

int main(int argc, char **argv) {
    rig.options.lockstep = true;
    rig_open(argc, argv);
    const char *seeds = getenv("RACE_SEEDS");
    for (long seed = 0; seed < (seeds ? strtol(seeds, NULL, 10) : DEFAULT_SEEDS); seed++) {
        if (!check_case("seed %ld", seed))
            continue;
        struct writer writer = {.rng = {seed}};
        char *source = random_program(&writer);
        uint32_t size = 1 + rng_below(&writer.rng, rig.config.max_group_size) / (1 + seed % 4);
        rng_fill(&writer.rng, rig.data, DATA_WORDS * sizeof *rig.data);
        struct launch launch = {
            .source = source,
            .size = {size},
            .groups = {1 + 100 / size},
            .local_bytes = LOCAL_BYTES,
            .private_bytes = PRIVATE_BYTES,
            .arguments = {rng_u32(&writer.rng) | 1, HD_WINDOW_LOCAL, HD_WINDOW_PRIVATE}};
        CHECK_EQ(run_launch(&launch).fault, HD_FAULT_NONE);
        free(source);
    }
    return rig_finish();
}

/* The library for a SoC's own CPU, with the model for its core. `make test-litex` has a real SoC.
 */
#include "host/backend/link/link.h"
#include "host/bare/heddle.h"
#include "tests/support/capture.h"
#include "tests/support/check.h"

#include <stdlib.h>
#include <string.h>

enum {
    WORKSPACE = 0x10000,
    WORKSPACE_BYTES = 0x20000,
    BUFFER = 0x40000,
    WORDS = 128,
    BYTES = 4 * WORDS
};

extern const struct heddle_program kernels;

static struct hd_link *core;
static struct hd_error error;
static struct heddle_soc soc;
static struct heddle gpu;
static uint8_t *memory;
static int *out;

#define LAUNCH(name, ...) heddle_run(&gpu, &(struct heddle_launch){&kernels, name, __VA_ARGS__})
#define CHECK_RUNS(...) CHECK_THAT(LAUNCH(__VA_ARGS__), "%s", gpu.error)
#define CHECK_REFUSED(text, ...) (CHECK(!LAUNCH(__VA_ARGS__)), CHECK_CONTAINS(gpu.error, text))
#define OUT HEDDLE_OUTPUT(out, BYTES)

static uint32_t read_word(uint32_t offset) {
    uint32_t word;
    REQUIRE(hd_link_wait(core, HD_CONTROL_IDENTITY + offset, &word, 1, &error), "%s", error.text);
    return word;
}

static void write_word(uint32_t offset, uint32_t word) {
    REQUIRE(hd_link_write(core, HD_CONTROL_IDENTITY + offset, &word, 1, &error), "%s", error.text);
}

static void flush(void) {}

static void open_model(void) {
    struct hd_transport *model =
        hd_simulator_open("build/lib/heddle/model.so", "hw/configs/ulx3s.ini", &error);
    REQUIRE(model && (core = hd_link_open(model, NULL, &error)), "%s", error.text);
    memory = hd_link_memory(core);
    soc = (struct heddle_soc){read_word, write_word, flush, memory, SIZE_MAX};
}

static void use_workspace(size_t size) {
    REQUIRE(heddle_open(&gpu, soc, memory + WORKSPACE, size), "%s", gpu.error);
}

static void ranges_have_offsets_and_groups(void) {
    CHECK_RUNS("ids", .global = {12, 6}, .local = {4, 3}, .offset = {5, 7}, HEDDLE_ARGUMENTS(OUT));
    for (int y = 0; y < 6; y++)
        for (int x = 0; x < 12; x++)
            CHECK_EQ(out[12 * y + x], 2 << 28 | y / 3 << 20 | x % 4 << 16 | (y + 7) << 8 | (x + 5));
}

static bool run_everything(void) {
    struct {
        int terms[140];
    } value;
    for (int i = 0; i < 140; i++)
        value.terms[i] = 1000 * i;
    memset(out, 0, BYTES);
    if (!LAUNCH("everything", .global = {WORDS}, .local = {32},
                HEDDLE_ARGUMENTS(OUT, HEDDLE_LOCAL(128), {HEDDLE_AS_VALUE, &value, sizeof value},
                                 HEDDLE_VALUE(int, 7))))
        return false;
    for (int i = 0; i < WORDS; i++)
        CHECK_EQ(out[i], (i ^ 31) + i % 8 * i + 30 + 10 * (i % 2) + 1000 * i + i / 7);
    return true;
}

static void every_kind_of_memory_is_loaded(void) {
    CHECK_THAT(run_everything(), "%s", gpu.error);
}

static void a_small_workspace_runs_fewer_groups_and_is_never_overrun(void) {
    memset(memory + WORKSPACE, 0xee, WORKSPACE_BYTES);
    size_t size = 0;
    do {
        use_workspace(size += HEDDLE_ALIGNMENT);
    } while (!run_everything() && CHECK_CONTAINS(gpu.error, "needs a workspace of at least"));
    CHECK_EQ(gpu.items, 32);
    for (size_t i = size; i < WORKSPACE_BYTES; i++)
        CHECK_EQ(memory[WORKSPACE + i], 0xee);
    use_workspace(WORKSPACE_BYTES);
}

/* The third term is the total itself. */
static void buffers_may_overlap(void) {
    int *total = out + 32;
    for (int i = 0; i < WORDS; i++)
        out[i] = 1;
    CHECK_RUNS("accumulate", .global = {1},
               HEDDLE_ARGUMENTS(HEDDLE_OUTPUT(total, 128), HEDDLE_INPUT(total - 2, 12),
                                HEDDLE_VALUE(int, 3)));
    CHECK_EQ(*total, 6);
    CHECK_RUNS("accumulate", .global = {1},
               HEDDLE_ARGUMENTS(OUT, HEDDLE_INPUT(out + 5, 4), HEDDLE_VALUE(int, 1)));
    CHECK_EQ(out[1], 5);
}

static void printf_outlasts_the_ring(void) {
    enum { ITEMS = 600 };
    struct capture capture = capture_begin(STDOUT_FILENO);
    bool ran = LAUNCH("chatter", .global = {ITEMS});
    char *text = capture_end(capture);
    CHECK_THAT(ran, "%s", gpu.error);
    for (int i = 0; i < ITEMS; i++) {
        char *line = check_format("%03d says -1,1099511627776\n", i);
        CHECK_CONTAINS(text, line);
        CHECK_EQ(strlen(text), ITEMS * strlen(line));
        free(line);
    }
    free(text);
}

static void faults_are_explained_and_harm_nothing(void) {
    out[WORDS] = 77;
    CHECK_REFUSED("fault `bounds`", "store", .global = {WORDS + 1}, .local = {43},
                  HEDDLE_ARGUMENTS(OUT));
    CHECK_CONTAINS(gpu.error, "kernel store, work-item (128,0,0), group (2,0,0)");
    CHECK_CONTAINS(gpu.error, "kernels.cl:37:");
    CHECK_REFUSED("fault `bounds`", "store", .global = {1},
                  HEDDLE_ARGUMENTS(HEDDLE_INPUT(out + WORDS, 4)));
    CHECK_EQ(out[WORDS], 77);
    CHECK_REFUSED("fault `null`", "store", .global = {1}, HEDDLE_ARGUMENTS(HEDDLE_OUTPUT(NULL, 0)));
    *out = 0;
    CHECK_REFUSED("fault `watchdog`", "forever", .global = {1}, HEDDLE_ARGUMENTS(OUT),
                  .cycle_limit = 1);
    CHECK_RUNS("store", .global = {WORDS}, HEDDLE_ARGUMENTS(OUT));
}

static void mistakes_are_refused(void) {
    static int elsewhere[WORDS] HEDDLE_ALIGNED;
    CHECK_REFUSED("no kernel `absent`", "absent", .global = {1});
    CHECK_REFUSED("takes 1 arguments, not 0", "store", .global = {1});
    CHECK_REFUSED("no global size", "store", HEDDLE_ARGUMENTS(OUT));
    CHECK_REFUSED("in groups of 3", "store", .global = {8}, .local = {3}, HEDDLE_ARGUMENTS(OUT));
    CHECK_REFUSED("work-items, not 4096", "store", .global = {64, 64}, .local = {64, 64},
                  HEDDLE_ARGUMENTS(OUT));
    CHECK_REFUSED("needs HEDDLE_INPUT or", "store", .global = {1},
                  HEDDLE_ARGUMENTS(HEDDLE_VALUE(int, 1)));
    CHECK_REFUSED("HEDDLE_VALUE of 4 bytes", "accumulate", .global = {1},
                  HEDDLE_ARGUMENTS(OUT, OUT, HEDDLE_VALUE(char, 1)));
    CHECK_REFUSED("`out` is written", "store", .global = {1},
                  HEDDLE_ARGUMENTS(HEDDLE_OUTPUT(out, 4)));
    CHECK_REFUSED("that the core shares", "store", .global = {1},
                  HEDDLE_ARGUMENTS(HEDDLE_OUTPUT(elsewhere, BYTES)));
    CHECK(!heddle_finish(&gpu));

    struct hd_binary_program target = *kernels.target;
    struct heddle_program foreign = kernels;
    target.registers /= 2;
    foreign.target = &target;
    CHECK(!heddle_run(&gpu, &(struct heddle_launch){&foreign, "chatter", .global = {1}}));
    CHECK_CONTAINS(gpu.error, "heddle-cc --board ulx3s");
}

int main(void) {
    open_model();
    out = (int *)(memory + BUFFER);
    use_workspace(WORKSPACE_BYTES);
    RUN(ranges_have_offsets_and_groups);
    RUN(every_kind_of_memory_is_loaded);
    RUN(a_small_workspace_runs_fewer_groups_and_is_never_overrun);
    RUN(buffers_may_overlap);
    RUN(printf_outlasts_the_ring);
    RUN(faults_are_explained_and_harm_nothing);
    RUN(mistakes_are_refused);
    hd_link_close(core);
    return check_finish();
}

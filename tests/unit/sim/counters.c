/* The hardware counters, read over the link as on a board, for programs whose counts are known. */
#include <string.h>

#include "hw/abi/counters.h"
#include "tests/unit/sim/rig.h"

static uint64_t counts[HD_MAX_COUNTERS];

#define COUNT(NAME) counts[HD_COUNTER_##NAME]

static struct hd_counter_reading read_counters(void) {
    struct hd_counter_reading reading;
    struct reply reply = read_words(HD_LINK_READ, HD_CONTROL_COUNTERS, COUNT_OF(reading.words));
    memcpy(reading.words, reply.words, sizeof reading.words);
    return reading;
}

/* Whatever the program, each cycle must be counted once. */
static struct outcome measure(const char *source, uint32_t items, uint32_t groups, uint32_t c23) {
    struct hd_counter_reading before = read_counters();
    struct outcome outcome = run_launch(&(struct launch){.source = source,
                                                         .size = {items},
                                                         .groups = {groups},
                                                         .local_bytes = rig.config.local_bytes,
                                                         .arguments = {c23, HD_WINDOW_LOCAL}});
    struct hd_counter_reading after = read_counters();
    uint64_t cycles = 0;
#define TAKE(NAME, name, meaning)                                                                  \
    COUNT(NAME) = hd_counter_gain(&rig.config, HD_COUNTER_##NAME, &before, &after);                \
    cycles += HD_COUNTER_##NAME == HD_COUNTER_INSTRUCTIONS || !strncmp(name, "stall_", 6)          \
                  ? COUNT(NAME)                                                                    \
                  : 0;
    HD_COUNTERS(TAKE)
    CHECK_EQ(cycles, outcome.cycles);
    return outcome;
}

static void a_long_loop_counts_every_instruction_and_lane(void) {
    const uint64_t turns = 700, items = rig.config.max_group_size - 1;
    const uint64_t warps = (items + rig.config.lanes - 1) / rig.config.lanes;
    measure("mov r0, c23; again: addi r0, r0, -1; bne r0, 0, again; exit", items, 1, turns);
    CHECK_EQ(COUNT(INSTRUCTIONS), warps * (2 * turns + 2));
    CHECK_EQ(COUNT(LANES), items * (2 * turns + 2));
    CHECK_EQ(COUNT(STALL_DIVERGENCE) + COUNT(STALL_REPLAY) + COUNT(STALL_MISS), 0);
}

static void an_if_with_else_costs_one_turn_of_the_warp(void) {
    uint64_t lanes = rig.config.lanes;
    measure("lid.x r0, 0; beq r0, 0, else; li r1, 1; jmp end; else: li r1, 2; end: exit", lanes, 3,
            0);
    CHECK_EQ(COUNT(STALL_DIVERGENCE), lanes > 1 ? 3 : 0);
    CHECK_EQ(COUNT(INSTRUCTIONS), lanes > 1 ? 3 * 6 : 3 * 4);
    CHECK_EQ(COUNT(LANES), 3 * (4 + 5 * (lanes - 1)));
}

static const char strided_local[] = "lid.x r0, 0; mul r0, r0, c23; ldx r1, [c24 + r0 * 4]; exit";

static void lanes_in_one_bank_take_a_pass_each(void) {
    uint64_t lanes = rig.config.lanes, banks = rig.config.local_banks;
    measure(strided_local, lanes, 1, 0);
    CHECK_EQ(COUNT(STALL_CONFLICT), 0);
    measure(strided_local, lanes, 1, 1);
    CHECK_EQ(COUNT(STALL_CONFLICT), lanes / banks - 1);
    measure(strided_local, lanes, 5, lanes);
    CHECK_EQ(COUNT(STALL_CONFLICT), 5 * (lanes - 1));
    CHECK_EQ(COUNT(STALL_REPLAY) + COUNT(CACHE_HITS), 0);
}

static void memory_on_the_chip_serves_one_lane_in_a_pass(void) {
    measure(strided_local, rig.config.lanes, 5, 1);
    CHECK_EQ(COUNT(STALL_REPLAY), 5 * (rig.config.lanes - 1));
    CHECK_EQ(COUNT(INSTRUCTIONS), 5 * 4);
}

static void each_line_misses_once_and_then_hits(void) {
    uint64_t lanes = rig.config.lanes, lines = lanes < 4 ? lanes : 4;
    measure("lid.x r0, 0; andi r0, r0, 3; mul r0, r0, c23; ldx r1, [c22 + r0 * 4];"
            "stx [c22 + r0 * 4], r1; exit",
            lanes, 1, lanes);
    CHECK_EQ(COUNT(STALL_MISS), lines);
    CHECK_EQ(COUNT(CACHE_HITS), 2 * lines);
    CHECK_EQ(COUNT(STALL_REPLAY), 2 * (lines - 1));
    CHECK_EQ(COUNT(WORDS_READ), lines * lanes);
    CHECK_EQ(COUNT(WORDS_WRITTEN), lines * lanes);
    CHECK(COUNT(STALL_MEMORY) > 0);
}

static void a_line_is_written_back_early_once_for_each_miss(void) {
    measure("mov r0, c22; mov r1, c23; again: stw [r0 + 0], r1; addi r1, r1, -1; bne r1, 0, again; "
            "exit",
            1, 1, 500);
    CHECK_EQ(COUNT(STALL_MISS), 1);
    CHECK_EQ(COUNT(WORDS_WRITTEN), 2 * rig.config.lanes);
}

static void additions_in_different_banks_share_a_pass(void) {
    static const char source[] =
        "lid.x r0, 0; mul r0, r0, c23; add r0, r0, c24; atom.add r1, [r0], r0; exit";
    uint64_t lanes = rig.config.lanes;
    measure(source, lanes, 1, 4);
    CHECK_EQ(COUNT(STALL_CONFLICT), lanes / rig.config.local_banks - 1);
    measure(source, lanes, 1, 0);
    CHECK_EQ(COUNT(STALL_CONFLICT), lanes - 1);
}

static void atomics_keep_their_unit_busy(void) {
    uint64_t items = rig.config.max_group_size;
    measure("mov r0, c24; li r2, 1; atom.or r1, [r0], r2; exit", items, 1, 0);
    CHECK_EQ(COUNT(STALL_REPLAY), items - items / rig.config.lanes);
    CHECK_EQ(COUNT(STALL_CONFLICT), 0);
    CHECK(COUNT(STALL_UNIT) > 0);
}

static void waiting_for_one_warp_is_a_barrier_stall(void) {
    static const char source[] = "lid.x r0, 0; bne r0, 0, meet; mov r1, c23;"
                                 "again: addi r1, r1, -1; bne r1, 0, again; meet: bar; exit";
    struct outcome outcome = measure(source, rig.config.max_group_size, 1, 400);
    CHECK(COUNT(STALL_BARRIER) > outcome.cycles / 2);
}

static void pauses_for_printf_and_faults_are_counted_too(void) {
    measure("mov r0, c23; again: prt.end r0; addi r0, r0, -1; bne r0, 0, again; exit", 2, 1, 300);
    CHECK_EQ(COUNT(LANES), 2 * (3 * 300 + 2));
    CHECK_EQ(measure("li r0, 0; ldw r1, [r0 + 0]; exit", 1, 1, 0).fault, HD_FAULT_NULL);
    CHECK_EQ(COUNT(INSTRUCTIONS), 1);
}

int main(int argc, char **argv) {
    rig_open(argc, argv);
    RUN(a_long_loop_counts_every_instruction_and_lane);
    RUN(an_if_with_else_costs_one_turn_of_the_warp);
    RUN(waiting_for_one_warp_is_a_barrier_stall);
    RUN(pauses_for_printf_and_faults_are_counted_too);
    if (rig.config.cache_bytes) {
        RUN(lanes_in_one_bank_take_a_pass_each);
        RUN(each_line_misses_once_and_then_hits);
        RUN(a_line_is_written_back_early_once_for_each_miss);
        RUN(additions_in_different_banks_share_a_pass);
        RUN(atomics_keep_their_unit_busy);
    } else {
        RUN(memory_on_the_chip_serves_one_lane_in_a_pass);
    }
    return rig_finish();
}

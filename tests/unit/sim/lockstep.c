/* Lock-step comparison, fed by hand with the trace of a right RTL and of each kind of wrong one. */
#include <stdlib.h>
#include <string.h>

#include "sim/harness/lockstep.h"
#include "tests/support/check.h"
#include "tests/unit/sim/assembler.h"

enum { CODE = 0x1000, DATA = 0x1800, BOTH = 3 };

static const struct hd_config config = {.name = "pair",
                                        .lanes = 2,
                                        .warps = 2,
                                        .groups = 1,
                                        .registers = 32,
                                        .max_group_size = 4,
                                        .local_bytes = 4096,
                                        .memory_bytes = 16384,
                                        .code_bytes = 4096,
                                        .printf_entries = 4,
                                        .clock_mhz = 1,
                                        .local_banks = 2};
static uint8_t memory[16384];
static struct hd_failure failure;
static struct hd_lockstep *lockstep;
static uint64_t cycle;

static void set_launch_word(uint32_t word, uint32_t data) {
    hd_lockstep_control(lockstep, HD_CONTROL_LAUNCH + 4 * word, data);
}

/* Starts the first of `groups` groups of two work-items. */
static void start(const char *source, uint32_t groups) {
    struct program program = assemble(source);
    hd_lockstep_destroy(lockstep);
    failure = (struct hd_failure){0};
    cycle = 100;
    lockstep = hd_lockstep_create(&config, memory, &cycle, &failure);
    REQUIRE(lockstep, "out of memory");
    memset(memory, 0, sizeof memory);
    memcpy(memory + CODE, program.words, sizeof program.words);
    set_launch_word(HD_LAUNCH_CODE_BASE, CODE);
    set_launch_word(HD_LAUNCH_LOCAL_SHIFT, 3);
    set_launch_word(HD_LAUNCH_LOCAL_LAST, 1);
    set_launch_word(HD_LAUNCH_SLOTS, 1);
    hd_lockstep_control(lockstep, HD_CONTROL_GRID + 4 * HD_GRID_ID_LAST, groups - 1);
    hd_lockstep_control(lockstep, HD_CONTROL_GRID + 4 * HD_GRID_ID_STEP, 1);
    hd_lockstep_start(lockstep);
    hd_lockstep_group(lockstep, 0);
}

static void commit(uint32_t pc, uint32_t lanes) {
    hd_lockstep_commit(lockstep, 0, pc, lanes);
    cycle++;
}

static void results(unsigned number, uint32_t lane0, uint32_t lane1) {
    hd_lockstep_result(lockstep, 0, number, 0, lane0);
    hd_lockstep_result(lockstep, 0, number, 1, lane1);
}

static void run_store_in_two_passes(void) {
    start("lid.x r1, 5; stb [r1 + 0x1800], r1; exit", 1);
    commit(0, BOTH);
    results(1, 5, 6);
    commit(4, 2);
    commit(4, 1);
    commit(8, BOTH);
    memory[DATA + 5] = 5;
    memory[DATA + 6] = 6;
}

static void a_right_trace_passes(void) {
    run_store_in_two_passes();
    hd_lockstep_end(lockstep, HD_FAULT_NONE);
    CHECK_TEXT(failure.text, "");
}

static void wrong_memory(void) {
    run_store_in_two_passes();
    memory[DATA + 6] = 7;
    hd_lockstep_end(lockstep, HD_FAULT_NONE);
    CHECK_CONTAINS(failure.text,
                   "memory at 0x1804 is 0x00070500 in the RTL and 0x00060500 in the model");
}

static void the_first_wrong_result_is_named_in_full(void) {
    start("lid.x r1, 5; mad r2, r1, -2, r0; mov r3, r2; exit", 1);
    commit(0, BOTH);
    commit(4, BOTH);
    commit(8, BOTH);
    results(1, 5, 6);
    results(2, -10U, 77);
    results(3, -10U, 77);
    CHECK_TEXT(failure.text,
               "lock-step mismatch at cycle 101, pc 0x4 (mad r2, r1, -2, r0), warp 0, "
               "lane 1: r2 is 0x0000004d in the RTL and 0xfffffff4 in the model");
}

static void a_missing_result(void) {
    for (int late = 0; late < 2; late++) {
        start("li r1, 9; exit", 1);
        commit(0, BOTH);
        hd_lockstep_result(lockstep, 0, 1, 0, 9);
        cycle += late ? 1000 : 0;
        commit(4, BOTH);
        CHECK_EQ(hd_failed(&failure), late);
        hd_lockstep_end(lockstep, HD_FAULT_NONE);
        CHECK_CONTAINS(failure.text, "(li r1, 9), warp 0, lane 1: the RTL never wrote r1");
    }
}

static void a_result_too_many(void) {
    start("li r1, 9; exit", 1);
    commit(0, 1);
    results(1, 9, 9);
    CHECK_CONTAINS(failure.text, "r1 of warp 0, lane 1; the model did not write it");
}

static void a_wrong_branch(void) {
    start("beq r0, 0, 2; exit; exit", 1);
    commit(0, BOTH);
    commit(4, 2);
    CHECK_CONTAINS(failure.text, "lane 1: the RTL ran a lane that is at pc 0x8 in the model");
}

static void a_lane_past_a_closed_barrier(void) {
    start("bar; exit", 1);
    commit(0, 1);
    commit(4, 1);
    CHECK_CONTAINS(failure.text, "waits at a barrier");
}

static void a_lane_without_a_work_item(void) {
    start("exit", 1);
    hd_lockstep_commit(lockstep, 1, 0, 1);
    CHECK_CONTAINS(failure.text, "warp 1, lane 0: the RTL ran a lane that has no work-item");
}

static void wrong_dispatch(void) {
    start("exit", 2);
    hd_lockstep_group(lockstep, 0);
    CHECK_CONTAINS(failure.text, "slot 0, which is not free");

    start("exit", 1);
    commit(0, BOTH);
    hd_lockstep_group(lockstep, 0);
    CHECK_CONTAINS(failure.text, "a group after the last one");
}

static void an_early_end(void) {
    start("exit", 2);
    commit(0, BOTH);
    hd_lockstep_end(lockstep, HD_FAULT_NONE);
    CHECK_CONTAINS(failure.text, "before its last group");

    start("exit", 1);
    commit(0, 1);
    hd_lockstep_end(lockstep, HD_FAULT_NONE);
    CHECK_CONTAINS(failure.text, "lane 1: the RTL ended the launch");
}

static void a_missed_fault(void) {
    start("ldw r1, [r0 + 8]", 1);
    commit(0, BOTH);
    CHECK_CONTAINS(failure.text, "(ldw r1, [r0 + 8]), warp 0, lane 0: the RTL completed it; the "
                                 "model has the fault null, value 0x8");

    start("bar; exit", 1);
    commit(0, BOTH);
    commit(4, BOTH);
    hd_lockstep_end(lockstep, HD_FAULT_BARRIER);
    CHECK_CONTAINS(failure.text, "the fault barrier, which no lane of the model raises");
}

static void a_fault_must_be_one_that_a_lane_raises(void) {
    start("ldw r1, [r0 + 8]", 1);
    hd_lockstep_end(lockstep, HD_FAULT_NULL);
    CHECK_TEXT(failure.text, "");

    start("ldw r1, [r0 + 8]", 1);
    hd_lockstep_end(lockstep, HD_FAULT_MISALIGNED);
    CHECK_CONTAINS(failure.text, "the fault misaligned, which no lane of the model raises");
}

int main(void) {
    RUN(a_right_trace_passes);
    RUN(wrong_memory);
    RUN(the_first_wrong_result_is_named_in_full);
    RUN(a_missing_result);
    RUN(a_result_too_many);
    RUN(a_wrong_branch);
    RUN(a_lane_past_a_closed_barrier);
    RUN(a_lane_without_a_work_item);
    RUN(wrong_dispatch);
    RUN(an_early_end);
    RUN(a_missed_fault);
    RUN(a_fault_must_be_one_that_a_lane_raises);
    hd_lockstep_destroy(lockstep);
    return check_finish();
}

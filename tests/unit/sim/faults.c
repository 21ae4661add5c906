/* Each fault comes with its instruction, work-item and value, and leaves the device usable. */
#include <stdlib.h>

#include "hw/decode.h"
#include "tests/unit/sim/rig.h"

enum { GROUP = 8, CULPRIT = 5, GUILTY_PC = 16, LOCAL_BYTES = 256, PRIVATE_BYTES = 8 };

/* Work-item CULPRIT runs `instruction` at GUILTY_PC with `bad` in r1, and the rest with `good`. */
static struct outcome run_with(const char *instruction, uint32_t good, uint32_t bad) {
    char *source =
        check_format("lid.x r0, 0; seq r2, r0, %d; mov r1, c24; sel r1, r1, c23, r2; %s; exit",
                     CULPRIT, instruction);
    struct outcome outcome = run_launch(&(struct launch){.source = source,
                                                         .size = {GROUP},
                                                         .local_bytes = LOCAL_BYTES,
                                                         .private_bytes = PRIVATE_BYTES,
                                                         .arguments = {good, bad}});
    free(source);
    return outcome;
}

static void bad_addresses(void) {
    const uint32_t end = rig.config.memory_bytes, next = GUILTY_PC + 4;
    const struct {
        const char *instruction;
        uint32_t good, bad, fault;
    } cases[] = {
        {"ldw r3, [r1 + 0]", DATA, 0, HD_FAULT_NULL},
        {"stb [r1 + 0], r0", DATA, 0xfff, HD_FAULT_NULL},
        {"ldw r3, [r1 + 0]", DATA, 0x2, HD_FAULT_NULL},
        {"atom.add r3, [r1], r0", DATA, 4, HD_FAULT_NULL},
        {"ldbu r3, [r1 + 0]", end - 1, end, HD_FAULT_UNMAPPED},
        {"stw [r1 + 0], r0", DATA, end + DATA + 1, HD_FAULT_UNMAPPED},
        {"ldw r3, [r1 + 0]", DATA, 0x3ffffffc, HD_FAULT_UNMAPPED},
        {"ldw r3, [r1 + 0]", DATA, 0xc0000000, HD_FAULT_UNMAPPED},
        {"stb [r1 + 0], r0", HD_WINDOW_LOCAL + LOCAL_BYTES - 1, HD_WINDOW_LOCAL + LOCAL_BYTES,
         HD_FAULT_UNMAPPED},
        {"ldw r3, [r1 + 0]", HD_WINDOW_LOCAL, HD_WINDOW_LOCAL + 0x20000000, HD_FAULT_UNMAPPED},
        {"stb [r1 + 0], r0", HD_WINDOW_PRIVATE + PRIVATE_BYTES - 1,
         HD_WINDOW_PRIVATE + PRIVATE_BYTES, HD_FAULT_UNMAPPED},
        {"ldw r3, [r1 + 0]", HD_WINDOW_PRIVATE, HD_WINDOW_PRIVATE + 0x20000000, HD_FAULT_UNMAPPED},
        {"ldw r3, [r1 + 0]", DATA, DATA + 2, HD_FAULT_MISALIGNED},
        {"sth [r1 + 0], r0", HD_WINDOW_LOCAL + 2, HD_WINDOW_LOCAL + 1, HD_FAULT_MISALIGNED},
        {"atom.cas r3, [r1], 0, r0", HD_WINDOW_PRIVATE, HD_WINDOW_PRIVATE + 3, HD_FAULT_MISALIGNED},
        {"jr r1", next, next + 2, HD_FAULT_MISALIGNED},
        {"jr r1", next, rig.config.code_bytes, HD_FAULT_UNMAPPED},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        if (!check_case("%s at 0x%x", cases[i].instruction, cases[i].bad))
            continue;
        struct outcome outcome = run_with(cases[i].instruction, cases[i].good, cases[i].bad);
        CHECK_EQ(outcome.fault, cases[i].fault);
        CHECK_EQ(outcome.pc, GUILTY_PC);
        CHECK_EQ(outcome.item, CULPRIT);
        CHECK_EQ(outcome.value, cases[i].bad);
        CHECK_EQ(run_with(cases[i].instruction, cases[i].good, cases[i].good).fault, HD_FAULT_NONE);
    }
}

static void stores_stay_within_their_segment(void) {
    const uint32_t segment = GUARDED_SEGMENT * HD_SEGMENT_BYTES;
    const uint32_t first = segment + GUARDED_FIRST, limit = segment + GUARDED_LIMIT;
    const struct {
        const char *instruction;
        uint32_t good, bad;
    } cases[] = {
        {"stw [r1 + 0], r0", first, first - 4},
        {"stb [r1 + 0], r0", limit - 1, limit},
        {"sth [r1 + 0], r0", first, segment + 0x10},
        {"atom.add r3, [r1], r0", limit - 4, limit},
        {"atom.xchg r3, [r1], r0", first, first - 4},
        {"atom.cas r3, [r1], 0, r0", first, limit + 0x1000},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        if (!check_case("%s at 0x%x", cases[i].instruction, cases[i].bad))
            continue;
        uint32_t *spared = (uint32_t *)(rig.memory + (cases[i].bad - segment));
        *spared = 0;
        struct outcome outcome = run_with(cases[i].instruction, cases[i].good, cases[i].bad);
        CHECK_EQ(outcome.fault, HD_FAULT_BOUNDS);
        CHECK_EQ(outcome.pc, GUILTY_PC);
        CHECK_EQ(outcome.item, CULPRIT);
        CHECK_EQ(outcome.value, cases[i].bad);
        CHECK_EQ(*spared, 0);
        CHECK_EQ(run_with(cases[i].instruction, cases[i].good, cases[i].good).fault, HD_FAULT_NONE);
        CHECK_EQ(run_with("ldw r3, [r1 + 0]", first, cases[i].bad).fault, HD_FAULT_NONE);
    }
}

static void a_halt_ends_a_launch_and_leaves_the_core_usable(void) {
    start_launch(&(struct launch){.source = "loop: prt.end r0; jmp loop", .size = {GROUP}});
    /* By now the ring is full, and no instruction is in flight. */
    for (int polls = 0; polls < 20; polls++)
        receive_reply(1000);
    write_word(LAUNCH_WORD(COMMAND), HD_COMMAND_HALT);
    CHECK_EQ(read_words(HD_LINK_READ, HD_CONTROL_STATUS, 1).words[0], HD_FAULT_ABORT << 8);
    CHECK_EQ(run_with("stw [r1 + 0], r0", DATA, DATA).fault, HD_FAULT_NONE);
}

static void lanes_that_do_not_execute_do_not_fault(void) {
    CHECK_EQ(run_with("bne r2, 0, 2; ldw r3, [r1 + 0]", DATA, 0).fault, HD_FAULT_NONE);
}

static void trap_gives_its_value(void) {
    struct outcome outcome = run_with("beq r2, 0, 2; trap r1, 3", 0, 1000);
    CHECK_EQ(outcome.fault, HD_FAULT_TRAP);
    CHECK_EQ(outcome.pc, GUILTY_PC + 4);
    CHECK_EQ(outcome.item, CULPRIT);
    CHECK_EQ(outcome.value, 1003);
}

static void check_illegal(uint32_t word) {
    char *instruction = check_format(".word %u", word);
    struct outcome outcome = run_with(instruction, DATA, DATA);
    CHECK_THAT(outcome.fault == HD_FAULT_ILLEGAL && outcome.pc == GUILTY_PC,
               "0x%08x gave fault %u at 0x%x", word, outcome.fault, outcome.pc);
    free(instruction);
}

/* In this configuration: the instructions of a unit that it lacks are not. */
static bool is_listed(uint32_t word) {
    return hd_decode(&rig.config, word).mnemonic != HD_ILLEGAL;
}

/* Of a run of unlisted codes, the first and the last. */
static void check_illegal_codes(uint32_t base, int field_low) {
    uint32_t step = 1U << field_low;
    for (uint32_t code = 0, word = base; code < 64; code++, word += step)
        if (!is_listed(word) &&
            (code == 0 || code == 63 || is_listed(word - step) || is_listed(word + step)))
            check_illegal(word);
}

static void unlisted_opcodes_and_functions_are_illegal(void) {
    check_illegal_codes(0, HD_FIELD_OPCODE_LOW);
    check_illegal_codes(HD_OP_ADD, HD_FIELD_RC_LOW);
    check_illegal_codes(HD_OP_FADD, HD_FIELD_RC_LOW);
    check_illegal_codes(HD_OP_ATOM_ADD | HD_PLACE(1, RA), HD_FIELD_ATOMIC_FN_LOW);
}

static void floats_are_illegal_without_an_fpu(void) {
    check_illegal(HD_OP_FADD);
    check_illegal(HD_OP_FMA);
}

static void divergence_at_a_barrier_is_reported_at_a_bar(void) {
    static const struct {
        const char *code;
        uint32_t bar, other_bar;
    } cases[] = {
        {"bne r2, 0, 2; bar", 4, 4},              /* The faulting work-item ends last. */
        {"beq r2, 0, 2; exit; bar", 8, 8},        /* It ends first. */
        {"beq r2, 0, 2; bar", 4, 4},              /* It alone waits. */
        {"beq r2, 0, 3; bar; exit; bar", 4, 12},  /* It waits elsewhere. */
        {"bgeu r0, 4, 3; bar; exit; bar", 4, 12}, /* So do whole narrow warps. */
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        struct outcome outcome = run_with(cases[i].code, 0, 0);
        uint32_t offset = outcome.pc - GUILTY_PC;
        CHECK_THAT(outcome.fault == HD_FAULT_BARRIER &&
                       (offset == cases[i].bar || offset == cases[i].other_bar),
                   "`%s` gave fault %u at offset %d", cases[i].code, outcome.fault, (int)offset);
    }
}

static void the_watchdog_names_a_work_item_that_was_running(void) {
    struct outcome outcome = run_launch(
        &(struct launch){.source = "lid.x r0, 0; bne r0, 5, done; spin: jmp spin; done: exit",
                         .size = {6},
                         .watchdog = 2});
    CHECK_EQ(outcome.fault, HD_FAULT_WATCHDOG);
    CHECK(outcome.item < 6 && (outcome.pc == 8) == (outcome.item == 5));
    CHECK_EQ(outcome.cycles >> HD_LIMIT_WATCHDOG_SHIFT, 2);
}

static void abort_stops_a_kernel_that_waits_for_the_printf_ring(void) {
    start_launch(&(struct launch){.source = "loop: prt.end r0; jmp loop", .size = {GROUP}});
    uint32_t head = 0;
    for (int polls = 0; polls < 100 && head != rig.config.printf_entries; polls++) {
        receive_reply(1000);
        head = read_words(HD_LINK_READ, HD_CONTROL_STATUS + 4 * HD_STATUS_PRINTF_HEAD, 1).words[0];
    }
    CHECK_EQ(head, rig.config.printf_entries);
    write_word(LAUNCH_WORD(COMMAND), HD_COMMAND_ABORT);
    CHECK_EQ(finish_launch().fault, HD_FAULT_ABORT);
}

static void stores_printf_and_the_group_id_outlast_a_fault(void) {
    rig.data[0] = 0;
    struct outcome outcome = run_launch(
        &(struct launch){.source = "mov r0, c0; bne r0, 21, done; mov r1, c22; stw [r1 + 0], r0;"
                                   "prt.end r0; trap r0, 0; done: exit",
                         .groups = {40}});
    CHECK_EQ(outcome.fault, HD_FAULT_TRAP);
    CHECK_EQ(rig.data[0], 21);
    CHECK(outcome.printed_count == 1 && outcome.printed[0][1] == 21);
    uint32_t slot_bank = HD_BANK_WORDS + outcome.item / rig.config.lanes * HD_BANK_GROUP_WORDS;
    CHECK_EQ(read_words(HD_LINK_READ, HD_CONTROL_BANK + 4 * slot_bank, 1).words[0], 21);
}

int main(int argc, char **argv) {
    rig.options.lockstep = true;
    rig_open(argc, argv);
    bad_addresses();
    if (hd_has_segments(&rig.config))
        stores_stay_within_their_segment();
    RUN(lanes_that_do_not_execute_do_not_fault);
    RUN(trap_gives_its_value);
    RUN(unlisted_opcodes_and_functions_are_illegal);
    if (!rig.config.fma_units)
        RUN(floats_are_illegal_without_an_fpu);
    RUN(divergence_at_a_barrier_is_reported_at_a_bar);
    RUN(the_watchdog_names_a_work_item_that_was_running);
    RUN(abort_stops_a_kernel_that_waits_for_the_printf_ring);
    RUN(a_halt_ends_a_launch_and_leaves_the_core_usable);
    RUN(stores_printf_and_the_group_id_outlast_a_fault);
    return rig_finish();
}

/* What only the model promises: its cycle count, and that it reports a host that breaks the rules.
 */
#include <string.h>

#include "tests/unit/sim/rig.h"

static void a_cycle_is_one_instruction_of_a_warp(void) {
    struct launch launch = {.source = "li r0, 10; loop: sub r0, r0, 1; bne r0, 0, loop; exit",
                            .size = {rig.config.lanes + 1},
                            .groups = {7}};
    CHECK_EQ(run_launch(&launch).cycles, 7 * 2 * 22);
}

static void lanes_join_again_after_a_branch(void) {
    struct launch launch = {.source = "lid.x r0, 0; beq r0, 0, else; li r1, 1; jmp join;"
                                      "else: li r1, 2; join: li r2, 3; exit",
                            .size = {2}};
    CHECK_EQ(run_launch(&launch).cycles, 7);
}

static void polling_changes_neither_the_order_of_warps_nor_the_cycles(void) {
    static uint32_t first[MAX_PRINTED][2];
    const struct launch launch = {
        .source = "mov r0, c22; li r1, 1; lid.x r3, 30; loop: atom.add r2, [r0], r1; prt.end r2;"
                  "sub r3, r3, 1; bne r3, 0, loop; exit",
        .size = {7},
        .groups = {9}};
    rig.data[0] = 0;
    struct outcome waited = run_launch(&launch);
    memcpy(first, waited.printed, sizeof first);

    rig.data[0] = 0;
    start_launch(&launch);
    for (uint64_t cycles = 1; cycles < 100; cycles++)
        receive_reply(cycles);
    struct outcome polled = finish_launch();
    CHECK_EQ(polled.cycles, waited.cycles);
    CHECK_ARRAY(polled.printed, first, waited.printed_count);
}

static void check_write_fails(uint32_t address, uint32_t word, const char *message) {
    send_frame(encoded(request(HD_LINK_WRITE, rig.sequence, address, 1, &word)));
    CHECK(receive_reply(1).failed);
    CHECK_CONTAINS(rig.simulator->failure(rig.device), message);
    rig_power_cycle();
}

static void an_invalid_launch_fails_the_simulation(void) {
    const struct {
        uint32_t address, value;
        const char *message;
    } cases[] = {
        {LAUNCH_WORD(CODE_BASE), CODE + 4, "code_base"},
        {LAUNCH_WORD(CODE_BASE), rig.config.memory_bytes, "code_base"},
        {LAUNCH_WORD(ENTRY), 2, "entry"},
        {LAUNCH_WORD(PRIVATE_BYTES), 0x40000000, "private memory"},
        {LAUNCH_WORD(LOCAL_LAST), 0xffffff, "max_group_size"},
        {LAUNCH_WORD(SLOTS), 0, "slots"},
        {LAUNCH_WORD(SLOTS), rig.config.groups + 1, "slots"},
        {LAUNCH_WORD(LOCAL_SHIFT), 0, "local_shift"},
        {LAUNCH_WORD(LOCAL_SHIFT), 99, "local_shift"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        prepare_launch(&(struct launch){.source = "exit"});
        write_word(cases[i].address, cases[i].value);
        check_write_fails(LAUNCH_WORD(COMMAND), HD_COMMAND_START, cases[i].message);
    }
}

static void using_memory_during_a_launch_fails_the_simulation(void) {
    start_launch(&(struct launch){.source = "spin: jmp spin"});
    check_write_fails(DATA, 0, "memory at 0x2000 while a launch was running");
}

static void a_jump_out_of_the_code_faults(void) {
    CHECK_EQ(run_launch(&(struct launch){.source = "jmp -1"}).fault, HD_FAULT_UNMAPPED);
}

int main(int argc, char **argv) {
    rig_open(argc, argv);
    RUN(a_cycle_is_one_instruction_of_a_warp);
    RUN(lanes_join_again_after_a_branch);
    RUN(polling_changes_neither_the_order_of_warps_nor_the_cycles);
    RUN(an_invalid_launch_fails_the_simulation);
    RUN(using_memory_during_a_launch_fails_the_simulation);
    RUN(a_jump_out_of_the_code_faults);
    return rig_finish();
}

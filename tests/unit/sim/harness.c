/* What the harness adds to the real RTL: lock-step, stress, and the check of its configuration.
 */
#include <stdlib.h>
#include <string.h>

#include "tests/unit/sim/rig.h"

static const struct hd_simulator_options PLAIN, LOCKSTEP = {.lockstep = true},
                                                STRESS = {.stress_seed = 1};

static void power_cycle_with(struct hd_simulator_options options) {
    rig.options = options;
    rig_power_cycle();
}

/* Changes a word behind the model's back, while the kernel counts down before it loads the word. */
static struct reply run_with_a_planted_difference(void) {
    rig.data[1] = 0x1111;
    start_launch(&(struct launch){.source = "li r0, 99; loop: sub r0, r0, 1; bne r0, 0, loop;"
                                            "lid.x r1, 0; ldx r2, [c22 + r1 * 4]; exit",
                                  .size = {2}});
    rig.data[1] = 0x2222;
    send_frame(encoded(request(HD_LINK_WAIT, 0, HD_CONTROL_STATUS, 1, NULL)));
    return receive_reply(100000);
}

static void lockstep_catches_a_planted_difference(void) {
    power_cycle_with(PLAIN);
    CHECK(run_with_a_planted_difference().came);
    power_cycle_with(LOCKSTEP);
    CHECK(run_with_a_planted_difference().failed);
    CHECK_CONTAINS(rig.simulator->failure(rig.device),
                   "pc 0x10 (ldx r2, [c22 + r1 * 4]), warp 0, lane 1: r2 is 0x00002222 in the RTL "
                   "and 0x00001111 in the model");
}

/* The kernel shows a register that nothing has written, and waits for a line in each round. */
static void stress_scrambles_the_state_and_slows_the_memory(void) {
    const struct launch launch = {
        .source = "mov r0, c22; stw [r0 + 0], r20; li r1, 64;"
                  "loop: addi r0, r0, 128; ldw r2, [r0 + 0]; sub r1, r1, 1; bne r1, 0, loop; exit"};
    power_cycle_with(PLAIN);
    uint32_t cycles = run_launch(&launch).cycles;
    CHECK_EQ(rig.data[0], 0);
    power_cycle_with(STRESS);
    struct outcome stressed = run_launch(&launch);
    CHECK_EQ(stressed.fault, HD_FAULT_NONE);
    CHECK(rig.data[0] != 0);
    CHECK_EQ(stressed.cycles != cycles, rig.config.cache_bytes != 0);
}

static void another_configuration_is_refused(void) {
    char error[512] = "";
    CHECK(!rig.simulator->open("tests/configs/tiny.ini", PLAIN, error, sizeof error));
    CHECK_CONTAINS(error, "has lanes = 4, but its simulator was built with");
}

static void two_devices_in_one_process_are_independent(void) {
    const struct launch launch = {.source = "mov r0, c22; mov r1, c23; stw [r0 + 0], r1; exit",
                                  .arguments = {42}};
    power_cycle_with(LOCKSTEP);
    start_launch(&launch);
    struct rig first = rig;
    rig.device = NULL;
    rig_power_cycle();
    CHECK_EQ(run_launch(&(struct launch){.source = "trap r0, 0"}).fault, HD_FAULT_TRAP);
    rig.simulator->close(rig.device);
    rig = first;
    CHECK_EQ(finish_launch().fault, HD_FAULT_NONE);
    CHECK_EQ(rig.data[0], 42);
}

int main(int argc, char **argv) {
    rig_open(argc, argv);
    RUN(lockstep_catches_a_planted_difference);
    RUN(stress_scrambles_the_state_and_slows_the_memory);
    RUN(another_configuration_is_refused);
    RUN(two_devices_in_one_process_are_independent);
    return rig_finish();
}

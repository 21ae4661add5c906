/* What the harness adds to the real RTL: lock-step, statistics, and the check of its configuration.
 */
#include <stdlib.h>
#include <string.h>

#include "tests/sim/rig.h"
#include "tests/support/capture.h"

static void power_cycle_with(const char *variable) {
    unsetenv("HEDDLE_LOCKSTEP");
    unsetenv("HEDDLE_RTL_STATS");
    if (variable)
        setenv(variable, "1", 1);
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
    power_cycle_with(NULL);
    CHECK(run_with_a_planted_difference().came);
    power_cycle_with("HEDDLE_LOCKSTEP");
    CHECK(run_with_a_planted_difference().failed);
    CHECK_CONTAINS(rig.simulator->failure(rig.device),
                   "pc 0x10 (ldx r2, [c22 + r1 * 4]), warp 0, lane 1: r2 is 0x00002222 in the RTL "
                   "and 0x00001111 in the model");
}

static void statistics_count_the_commits_and_leave_the_cycles_alone(void) {
    const struct launch launch = {.source = "li r0, 10; loop: sub r0, r0, 1; bne r0, 0, loop; exit",
                                  .size = {2}};
    power_cycle_with(NULL);
    uint32_t cycles = run_launch(&launch).cycles;
    power_cycle_with("HEDDLE_RTL_STATS");
    struct capture capture = capture_begin(STDERR_FILENO);
    struct outcome outcome = run_launch(&launch);
    char *report = capture_end(capture);
    CHECK_EQ(outcome.cycles, cycles);
    CHECK_CONTAINS(report, " 22 commits");
    CHECK_CONTAINS(report, "0x4        10   2.0");
    CHECK_CONTAINS(report, "bne r0, 0, -1\n");
    CHECK_EQ(strstr(report, "SDRAM data bus") != NULL, rig.config.cache_bytes > 0);
    free(report);
}

static void another_configuration_is_refused(void) {
    char error[512] = "";
    CHECK(!rig.simulator->open("tests/configs/tiny.ini", error, sizeof error));
    CHECK_CONTAINS(error, "has lanes = 4, but its simulator was built with");
}

static void two_devices_in_one_process_are_independent(void) {
    const struct launch launch = {.source = "mov r0, c22; mov r1, c23; stw [r0 + 0], r1; exit",
                                  .arguments = {42}};
    power_cycle_with("HEDDLE_LOCKSTEP");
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
    RUN(statistics_count_the_commits_and_leave_the_cycles_alone);
    RUN(another_configuration_is_refused);
    RUN(two_devices_in_one_process_are_independent);
    return rig_finish();
}

/* Not a test: prints how fast a simulator runs a loop of loads, arithmetic, a store and a branch.
 */
#include <stdio.h>
#include <string.h>
#include <time.h>

#include "tests/unit/sim/rig.h"

enum { LOOP_INSTRUCTIONS = 10, ITERATIONS = 64 };

static const char *const LOOP =
    "lid.x r0, 0; li r1, 0; li r4, 0;"
    "loop: ldx r2, [c23 + r0 * 4]; ldx r3, [c22 + r0 * 4]; %s r4, r2, r3, r4; %s r5, r4, r2, r3;"
    "xor r6, r5, r1; shl r6, r6, 3; add r6, r6, r0; stx [c23 + r0 * 4], r6; add r1, r1, 1;"
    "bne r1, c24, loop; exit";

int main(int argc, char **argv) {
    rig_open(argc, argv);
    const struct hd_config *config = &rig.config;
    const char *multiply_add = config->fma_units ? "fma" : "mad";
    char source[512];
    snprintf(source, sizeof source, LOOP, multiply_add, multiply_add);
    uint32_t size = config->max_group_size, groups = strcmp(argv[1], "model") == 0 ? 128 : 2;
    for (uint32_t i = 0; i < size; i++)
        rig.data[i] = 0x3f000000 + i * 12345;

    double cycles = 0, lane_instructions = 0, seconds = 0;
    for (clock_t start = clock(); seconds < 2;
         seconds = (double)(clock() - start) / CLOCKS_PER_SEC) {
        struct outcome outcome =
            run_launch(&(struct launch){.source = source,
                                        .size = {size},
                                        .groups = {groups},
                                        .local_bytes = 4 * size,
                                        .arguments = {HD_WINDOW_LOCAL, ITERATIONS}});
        REQUIRE(outcome.fault == HD_FAULT_NONE, "fault %u", outcome.fault);
        cycles += outcome.cycles;
        lane_instructions += (double)size * groups * ITERATIONS * LOOP_INSTRUCTIONS;
    }
    printf("%s:%s: %.0f cycles and %.2f million lane-instructions in a second of CPU time\n",
           argv[1], config->name, cycles / seconds, lane_instructions / seconds / 1e6);
    rig.simulator->close(rig.device);
    return 0;
}

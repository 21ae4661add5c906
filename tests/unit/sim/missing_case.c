/* An instruction that hw/isa.ini has and the model lacks fails the simulation, in each of its
 * units. */
#include <string.h>

#include "sim/model/core.h"
#include "tests/support/check.h"
#include "tests/unit/sim/assembler.h"

enum { CODE = 0x1000, NEW_MNEMONIC = UINT8_MAX };

/* Runs the source as if its second instruction were a new one of the same format. */
static void check_fails(const char *source, const char *instruction, const char *file) {
    struct hd_config config;
    struct hd_failure failure = {0};
    REQUIRE(hd_config_read(&config, "hw/configs/icebreaker.ini", failure.text, sizeof failure.text),
            "%s", failure.text);
    failure.text[0] = '\0';
    struct hd_core *core = hd_core_create(&config, &failure);
    REQUIRE(core, "out of memory");
    struct program program = assemble(source);
    memcpy(core->memory + CODE, program.words, sizeof program.words);
    core->decoded[1] = hd_decode(&config, program.words[1]);
    core->decoded[1].mnemonic = NEW_MNEMONIC;

    hd_core_write(core, HD_CONTROL_LAUNCH + 4 * HD_LAUNCH_CODE_BASE, CODE);
    hd_core_write(core, HD_CONTROL_LAUNCH + 4 * HD_LAUNCH_LOCAL_SHIFT, 3);
    hd_core_write(core, HD_CONTROL_LAUNCH + 4 * HD_LAUNCH_SLOTS, 1);
    hd_core_start(core);
    hd_core_dispatch(core, 0);
    hd_core_run(core, 10, false);
    CHECK_CONTAINS(failure.text, instruction);
    CHECK_CONTAINS(failure.text, file);
    CHECK(!core->running);
    hd_core_destroy(core);
}

static void a_missing_case_names_the_instruction_and_the_file(void) {
    check_fails("li r0, 1; sub r1, r0, r0; exit", "cannot execute `sub", "arithmetic.h");
    check_fails("li r0, 1; jmp end; end: exit", "cannot execute `jmp", "execute.c");
    check_fails("li r0, 8192; atom.or r1, [r0], r0; exit", "cannot execute `atom.or", "memory.c");
}

int main(void) {
    RUN(a_missing_case_names_the_instruction_and_the_file);
    return check_finish();
}

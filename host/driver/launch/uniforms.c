/* Shows a launch to its kernel's uniforms. */
#include "host/portable/uniforms.h"
#include "host/driver/launch/run.h"
#include "hw/float_rules.h"

static bool are_apart(const void *arguments, uint32_t first, uint32_t second) {
    const struct hd_launch_argument *a = (const struct hd_launch_argument *)arguments + first,
                                    *b = (const struct hd_launch_argument *)arguments + second;
    return !a->bo || a->bo != b->bo || a->number + a->size <= b->number ||
           b->number + b->size <= a->number;
}

void hd_set_uniforms(struct hd_run *run) {
    struct hd_binary_range range = run->launch->kernel->uniforms;
    struct hd_uniform_scope scope = {
        run->constant_bank.values, run->constant_bank.valid, run->block,
        run->placement.block,      run->footprint.block,     are_apart,
        run->launch->arguments};
    uint64_t values[HD_MAX_UNIFORMS];
    fenv_t host = hd_float_enter();
    hd_work_out_uniforms(run->launch->binary->uniforms + range.first, range.count, &scope, values);
    fesetenv(&host);
}

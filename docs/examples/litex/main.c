/* Firmware for soc.py. It launches the kernels of kernels.cl, and checks what they do. */
#include "host/bare/heddle_litex.h"

#include <irq.h>
#include <stdio.h>

enum { COUNT = 1024, EXTERNAL_INTERRUPTS = 1 << 11 };

extern const struct heddle_program kernels;

static struct heddle gpu;
static uint8_t workspace[65536] HEDDLE_ALIGNED;
static int x[COUNT], y[COUNT] HEDDLE_ALIGNED;
static volatile bool ended;

static int fail(void) {
    puts(gpu.error);
    return 1;
}

__attribute__((interrupt, aligned(4))) static void on_interrupt(void) {
    ended = !heddle_poll(&gpu);
}

static bool scale(int factor, uint32_t count) {
    return heddle_run(&gpu, &(struct heddle_launch){&kernels, "scale", .global = {count},
                                                    HEDDLE_ARGUMENTS(HEDDLE_OUTPUT(y, sizeof y),
                                                                     HEDDLE_INPUT(x, sizeof x),
                                                                     HEDDLE_VALUE(int, factor))});
}

int main(void) {
    if (!heddle_open(&gpu, HEDDLE_LITEX_SOC, workspace, sizeof workspace))
        return fail();

    /* In the second round, the CPU's caches hold the last round's results. */
    for (int factor = 2; factor <= 3; factor++) {
        int wrong = 0;
        for (int i = 0; i < COUNT; i++)
            x[i] = i + factor;
        if (!scale(factor, COUNT))
            return fail();
        for (int i = 0; i < COUNT; i++)
            wrong += y[i] != factor * (i + factor) + 1;
        printf("scale by %d: %d of %d wrong, in %u cycles\n", factor, wrong, COUNT,
               (unsigned)gpu.cycles);
    }

    /* The CPU is free while a kernel runs, and an interrupt brings its output and its end. */
    csrw(mtvec, on_interrupt);
    csrw(mie, EXTERNAL_INTERRUPTS);
    heddle_ev_enable_write(1);
    irq_setmask(1 << HEDDLE_INTERRUPT);
    irq_setie(1);
    if (!heddle_start(&gpu, &(struct heddle_launch){&kernels, "greet", .global = {2},
                                                    HEDDLE_ARGUMENTS(HEDDLE_INPUT(y, sizeof y))}))
        return fail();
    while (!ended) {
    }
    irq_setie(0);
    if (!heddle_finish(&gpu))
        return fail();

    /* One work-item too many. */
    if (!scale(1, COUNT + 1))
        puts(gpu.error);
    return 0;
}

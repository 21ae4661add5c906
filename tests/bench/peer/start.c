/* The soft CPU's program: one function of plain/, whose name is WORK, between two signals. */
#include "tests/bench/peer/peer.h"
#include "tests/bench/plain/plain.h"

#ifndef WORK
#define WORK plain_empty
#endif

__attribute__((used)) void run(void) {
    volatile uint32_t *signal = (volatile uint32_t *)PEER_SIGNAL;
    *signal = 0;
    WORK((void *const *)PEER_ARRAYS, (const uint32_t *)PEER_NUMBERS);
    __asm__ volatile("" ::: "memory");
    for (;;)
        *signal = 0;
}

#ifdef __riscv
__attribute__((naked, used, section(".start"))) void start(void) {
    __asm__("li sp, %0; j run" ::"i"(PEER_STACK_TOP));
}
#endif

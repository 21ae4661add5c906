/* The soft CPU in Verilator: a shared library that exports `peer_run`. */
#ifndef HEDDLE_TESTS_BENCH_PEER_H
#define HEDDLE_TESTS_BENCH_PEER_H

#include <stdint.h>

/* The program starts at 0, and finds its arrays' addresses and its numbers in these tables. The
 * CPU caches only addresses below 2^31, and a store to PEER_SIGNAL tells that it has come there. */
enum { PEER_STACK_TOP = 0x4f00, PEER_ARRAYS = 0x4f00, PEER_NUMBERS = 0x4f40, PEER_DATA = 0x5000 };
#define PEER_SIGNAL 0x80000000

/* Runs the program in `memory`, and counts the cycles between its two signals. Returns NULL, or
 * why it failed. */
typedef const char *peer_function(uint8_t *memory, uint32_t bytes, uint64_t *cycles);

#endif

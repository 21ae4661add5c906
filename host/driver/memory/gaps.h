/* The free ranges of a device's memory. Each call takes logarithmic time, however many there are.
 * Addresses and sizes are multiples of HD_LIMIT_ALIGNMENT. */
#ifndef HEDDLE_DRIVER_MEMORY_GAPS_H
#define HEDDLE_DRIVER_MEMORY_GAPS_H

#include <stdbool.h>
#include <stdint.h>

struct hd_gaps;

/* Starts with nothing free. `memory_bytes` is the end of all ranges. NULL without host memory. */
struct hd_gaps *hd_gaps_create(uint32_t memory_bytes);

enum hd_side { HD_LOWEST, HD_HIGHEST };

/* Takes the lowest or highest `size` bytes that are free in one piece, if there are any. */
bool hd_gaps_take(struct hd_gaps *gaps, enum hd_side side, uint64_t size, uint32_t *address);
void hd_gaps_give(struct hd_gaps *gaps, uint32_t address, uint32_t size);

#endif

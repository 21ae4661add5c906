/* How the lanes of a sub-group exchange words. This is also OpenCL C, for the library. */
#ifndef HEDDLE_EXCHANGE_H
#define HEDDLE_EXCHANGE_H

#include <stdint.h>

/* Each sub-group has this in local memory, and then two rows with a word for each lane. */
struct hd_exchange {
    uint32_t arrivals;    /* Grows by the number of lanes in each round */
    uint32_t first_tag;   /* The round and the site of lane 0 */
    uint32_t disputed[2]; /* For each row, the last round in which the sites may have differed */
};
#define HD_EXCHANGE_WORDS(lanes) (sizeof(struct hd_exchange) / 4 + 2 * (lanes))

/* Sites are numbered in the program's order, those of functions for the whole sub-group after the
 * others. The last stands for every barrier of the group, and the kernel's end. */
enum { HD_EXCHANGE_FOR_ALL = 0x8000, HD_EXCHANGE_SITES = 0x10000 };

#endif

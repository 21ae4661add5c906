/* Memory is a row of cells, with a binary tree above them. A leaf holds the length of the gap that
 * starts at its cell, and a node the longest below it, so a search never turns back. Most of the
 * tree stays zero and untouched, which costs the host nothing. */
#include "host/driver/memory/gaps.h"

#include "heddle_hw.h"
#include "host/base/numbers.h"

#include <stdlib.h>

enum { CELL = HD_LIMIT_ALIGNMENT, ROOT = 1 };

struct hd_gaps {
    uint32_t leaves;
    uint32_t *ending_at; /* For each cell, the length of the gap just before it */
    uint32_t longest[];  /* The children of node n are 2n and 2n + 1. */
};

struct hd_gaps *hd_gaps_create(uint32_t memory_bytes) {
    size_t leaves = 1;
    while (leaves <= memory_bytes / CELL) /* One more, for the end of the last gap */
        leaves *= 2;
    struct hd_gaps *gaps = calloc(1, sizeof *gaps + 3 * leaves * sizeof(uint32_t));
    if (gaps)
        *gaps = (struct hd_gaps){leaves, gaps->longest + 2 * leaves};
    return gaps;
}

static uint32_t starting_at(const struct hd_gaps *gaps, uint32_t cell) {
    return gaps->longest[gaps->leaves + cell];
}

static void mark(struct hd_gaps *gaps, uint32_t first, uint32_t length, bool is_free) {
    if (!length)
        return;
    uint32_t node = gaps->leaves + first;
    gaps->longest[node] = gaps->ending_at[first + length] = is_free ? length : 0;
    while ((node /= 2) >= ROOT)
        gaps->longest[node] = hd_max(gaps->longest[2 * node], gaps->longest[2 * node + 1]);
}

bool hd_gaps_take(struct hd_gaps *gaps, enum hd_side side, uint64_t size, uint32_t *address) {
    uint64_t wanted = size / CELL;
    if (gaps->longest[ROOT] < wanted)
        return false;
    uint32_t node = ROOT;
    while (node < gaps->leaves) {
        node = 2 * node + (side == HD_HIGHEST);
        node ^= gaps->longest[node] < wanted;
    }
    uint32_t first = node - gaps->leaves, length = starting_at(gaps, first), left = length - wanted;
    mark(gaps, first, length, false);
    mark(gaps, side == HD_LOWEST ? first + wanted : first, left, true);
    *address = (side == HD_LOWEST ? first : first + left) * CELL;
    return true;
}

void hd_gaps_give(struct hd_gaps *gaps, uint32_t address, uint32_t size) {
    uint32_t first = address / CELL, end = first + size / CELL;
    uint32_t below = gaps->ending_at[first], above = starting_at(gaps, end);
    mark(gaps, first - below, below, false);
    mark(gaps, end, above, false);
    mark(gaps, first - below, below + size / CELL + above, true);
}

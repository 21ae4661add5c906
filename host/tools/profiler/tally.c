#include "host/tools/profiler/tally.h"

#include "host/base/numbers.h"

#include <stdlib.h>
#include <string.h>

struct warp {
    enum hd_warp_state state;
    uint64_t since;
    size_t row;
    uint64_t columns[HD_TIMELINE_COLUMNS][HD_WARP_STATES];
};

struct hd_tally {
    const uint8_t *code;
    size_t outside; /* The row after the last instruction's */
    unsigned warp_count;
    uint64_t now, cycles_per_column;
    struct warp warps[HD_MAX_WARPS];
    size_t barrier_row;
    uint64_t for_next[HD_MAX_COUNTERS]; /* Stalls that the next instruction will be charged */
    uint32_t for_next_counters;
    uint64_t rows[][HD_MAX_COUNTERS];
};

struct hd_tally *hd_tally_create(const uint8_t *code, size_t code_bytes, unsigned warps) {
    struct hd_tally *tally = calloc(1, sizeof *tally + (code_bytes / 4 + 1) * sizeof *tally->rows);
    if (tally) {
        tally->code = code;
        tally->outside = tally->barrier_row = code_bytes / 4;
        tally->warp_count = warps;
        tally->cycles_per_column = 1;
    }
    return tally;
}

/* ---- The timeline ---- */

static void halve_columns(struct hd_tally *tally) {
    tally->cycles_per_column *= 2;
    for (struct warp *warp = tally->warps; warp < tally->warps + tally->warp_count; warp++)
        for (size_t column = 0; column < HD_TIMELINE_COLUMNS; column++)
            for (size_t state = 0; state < HD_WARP_STATES; state++)
                warp->columns[column][state] =
                    2 * column < HD_TIMELINE_COLUMNS
                        ? warp->columns[2 * column][state] + warp->columns[2 * column + 1][state]
                        : 0;
}

static void catch_up(struct hd_tally *tally, struct warp *warp) {
    while (tally->now > tally->cycles_per_column * HD_TIMELINE_COLUMNS)
        halve_columns(tally);
    while (warp->since < tally->now) {
        uint64_t column = warp->since / tally->cycles_per_column;
        uint64_t until = hd_min(tally->now, (column + 1) * tally->cycles_per_column);
        warp->columns[column][warp->state] += until - warp->since;
        warp->since = until;
    }
}

static enum hd_warp_state state_after(const struct hd_tally *tally, const struct hd_cycle *cycle,
                                      size_t row) {
    if (cycle->arrives && row != tally->outside) {
        uint32_t word;
        memcpy(&word, tally->code + 4 * row, sizeof word);
        return HD_FIELD(word, OPCODE) == HD_OP_EXIT ? HD_EMPTY : HD_AT_BARRIER;
    }
    switch (cycle->counter) {
    case HD_COUNTER_STALL_MISS:
    case HD_COUNTER_STALL_FETCH:
        return HD_MISSING;
    case HD_COUNTER_STALL_REPLAY:
    case HD_COUNTER_STALL_CONFLICT:
    case HD_COUNTER_STALL_RETRY:
        return HD_REPLAYING;
    default:
        return HD_RUNNING;
    }
}

/* ---- Instructions ---- */

static void charge_waiting_stalls(struct hd_tally *tally, size_t row) {
    for (; tally->for_next_counters; tally->for_next_counters &= tally->for_next_counters - 1) {
        unsigned counter = __builtin_ctz(tally->for_next_counters);
        tally->rows[row][counter] += tally->for_next[counter];
        tally->for_next[counter] = 0;
    }
}

static const struct warp *longest_sleeper(const struct hd_tally *tally) {
    const struct warp *longest = NULL;
    for (const struct warp *warp = tally->warps; warp < tally->warps + tally->warp_count; warp++)
        if (warp->state == HD_MISSING && (!longest || warp->since < longest->since))
            longest = warp;
    return longest;
}

/* A cycle without a warp goes to the instruction that the core was waiting for. */
static void add_gap(struct hd_tally *tally, unsigned counter) {
    const struct warp *sleeper = counter == HD_COUNTER_STALL_MEMORY ? longest_sleeper(tally) : NULL;
    if (sleeper) {
        tally->rows[sleeper->row][counter]++;
    } else if (counter == HD_COUNTER_STALL_BARRIER) {
        tally->rows[tally->barrier_row][counter]++;
    } else if (counter == HD_COUNTER_STALL_LAUNCH) {
        tally->rows[tally->outside][counter]++;
    } else {
        tally->for_next[counter]++;
        tally->for_next_counters |= 1U << counter;
    }
}

static void add_issue(struct hd_tally *tally, const struct hd_cycle *cycle) {
    size_t row = hd_min(cycle->pc / 4, tally->outside);
    charge_waiting_stalls(tally, row);
    tally->rows[row][cycle->counter]++;
    tally->rows[row][HD_COUNTER_LANES] += __builtin_popcount(cycle->served);
    tally->rows[row][HD_COUNTER_CACHE_HITS] += cycle->hits;
    if (cycle->arrives)
        tally->barrier_row = row;

    struct warp *warp = &tally->warps[cycle->warp];
    catch_up(tally, warp);
    warp->state = state_after(tally, cycle, row);
    warp->row = row;
}

void hd_tally_add(struct hd_tally *tally, const struct hd_cycle *cycle) {
    if (cycle->has_warp)
        add_issue(tally, cycle);
    else
        add_gap(tally, cycle->counter);
    tally->now++;
}

void hd_tally_finish(struct hd_tally *tally, struct hd_launch_record *record, FILE *tail) {
    charge_waiting_stalls(tally, tally->outside);
    for (size_t row = 0; row <= tally->outside; row++)
        for (uint32_t counter = 0; counter < HD_MAX_COUNTERS; counter++) {
            struct hd_cell cell = {row == tally->outside ? (uint32_t)HD_NO_PC : (uint32_t)row * 4,
                                   counter, tally->rows[row][counter]};
            if (cell.count)
                record->cell_count += fwrite(&cell, sizeof cell, 1, tail);
        }

    for (unsigned index = 0; index < tally->warp_count; index++)
        catch_up(tally, &tally->warps[index]);
    record->observed = true;
    record->cycles_per_column = tally->cycles_per_column;
    record->columns = (uint32_t)hd_divide_up(tally->now, tally->cycles_per_column);
    for (unsigned index = 0; index < tally->warp_count; index++)
        for (uint32_t column = 0; column < record->columns; column++) {
            const uint64_t *cycles = tally->warps[index].columns[column];
            size_t commonest = HD_EMPTY;
            for (size_t state = HD_RUNNING; state < HD_WARP_STATES; state++) {
                record->warp_cycles += cycles[state];
                commonest = cycles[state] > cycles[commonest] ? state : commonest;
            }
            fputc(HD_WARP_STATE_LETTERS[commonest], tail);
        }
}

bool hd_tally_so_far(const struct hd_tally *tally, struct hd_launch_record *record, FILE *tail) {
    size_t size = sizeof *tally + (tally->outside + 1) * sizeof *tally->rows;
    struct hd_tally *copy = malloc(size);
    if (!copy)
        return false;
    hd_tally_finish(memcpy(copy, tally, size), record, tail);
    free(copy);
    record->cycles = tally->now;
    return record->unfinished = true;
}

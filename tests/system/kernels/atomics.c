/* Every atomic operation, under contention, in global and local memory. */
#include "tests/system/kernels/fixture.h"

#include <string.h>

/* In the order of atomics.cl. */
enum { ADD, SUB, INC, DEC, AND, OR, XOR, MINU, MAXU, MIN, MAX, XCHG, CMPXCHG, OPERATIONS };
enum { COMPARED_VALUE = 1000 };

typedef uint32_t record[OPERATIONS];

static uint32_t apply(int operation, uint32_t old, uint32_t x) {
    const record results = {
        [ADD] = old + x,
        [SUB] = old - x,
        [INC] = old + 1,
        [DEC] = old - 1,
        [AND] = old & ~(1U << x % 29),
        [OR] = old | 1U << x % 29,
        [XOR] = old ^ x,
        [MINU] = x < old ? x : old,
        [MAXU] = x > old ? x : old,
        [MIN] = (int32_t)x<(int32_t)old ? x : old, [MAX] = (int32_t)x>(int32_t) old ? x : old,
        [XCHG] = x,
        [CMPXCHG] = old == COMPARED_VALUE ? x : old,
    };
    return results[operation];
}

/* Looks for an order of the work-items in which each saw what the one before it left. Those that
 * changed nothing go first, since no later value would suit them. */
static void check_history(int operation, size_t set, size_t sets, size_t items, record *before,
                          record *after) {
    bool *placed = check_calloc(items, sizeof *placed);
    uint32_t value = before[set][operation];
    for (size_t turn = set; turn < items; turn += sets) {
        size_t next = items;
        for (size_t id = set; id < items; id += sets)
            if (!placed[id] && after[sets + id][operation] == value &&
                (next == items || apply(operation, value, before[sets + id][0]) == value))
                next = id;
        if (!CHECK_THAT(next < items, "operation %d: no work-item saw %#x", operation, value))
            break;
        placed[next] = true;
        value = apply(operation, value, before[sets + next][0]);
    }
    CHECK_THAT(after[set][operation] == value, "operation %d left %#x, expected %#x", operation,
               after[set][operation], value);
    free(placed);
}

static void check_operations(const struct fixture *f, const char *name, struct range range,
                             uint32_t sets) {
    size_t items = range.global[0], size = (sets + items) * sizeof(record);
    record *before = (record *)random_words((sets + items) * OPERATIONS);
    before[0][CMPXCHG] = COMPARED_VALUE;
    record *after = memcpy(check_calloc(size, 1), before, size);
    run_kernel(f, name, range, after, size, sets);
    for (size_t set = 0; set < sets; set++)
        for (int operation = 0; operation < OPERATIONS; operation++)
            check_history(operation, set, sets, items, before, after);
    free(before);
    free(after);
}

static void global_atomics_happen_one_at_a_time(const struct fixture *f) {
    check_operations(f, "on_global", groups_of(f->ragged, 2), 1);
    check_operations(f, "on_global", groups_of(f->ragged, 1), 3);
}

static void local_atomics_happen_one_at_a_time(const struct fixture *f) {
    check_operations(f, "on_local", groups_of(f->ragged, 1), 1);
    check_operations(f, "on_local", groups_of(f->ragged, 1), 3);
    check_operations(f, "on_local", groups_of(f->ragged, 1), 11);
}

static void compare_and_swap_loop_loses_nothing(const struct fixture *f) {
    uint32_t total = 5;
    run_kernel(f, "retry", groups_of(f->lanes + 1, 2), &total, sizeof total, 3);
    CHECK_EQ(total, 5 + 3 * 2 * (f->lanes + 1));
}

static void scatter(uint32_t *data, struct range range, uint32_t bins) {
    for (uint32_t id = 0; id < range.global[0]; id++)
        for (uint32_t round = 1; round <= 3; round++) {
            data[id * id * round % bins] += id + round;
            data[bins + id % 5] ^= id << round;
            data[bins + 5 + id] += round;
        }
}

static void scattered_additions_lose_nothing(const struct fixture *f) {
    for (uint32_t bins = 7; bins < 100; bins *= 3)
        check_against(f, "scatter", groups_of(f->ragged, 2), bins + 5 + 2 * f->ragged, bins,
                      scatter);
}

void test_atomics(const struct fixture *f) {
    TEST(f, global_atomics_happen_one_at_a_time);
    TEST(f, local_atomics_happen_one_at_a_time);
    TEST(f, scattered_additions_lose_nothing);
    TEST(f, compare_and_swap_loop_loses_nothing);
}

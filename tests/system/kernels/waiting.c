/* Spin locks and barriers. */
#include "tests/system/kernels/fixture.h"

/* Every `every`th of `items` work-items adds its ID + 1 under the lock. */
static void check_lock(const struct fixture *f, const char *name, size_t items, uint32_t every) {
    uint32_t got[2] = {0}, expected[2] = {0};
    for (uint32_t id = 0; id < items; id += every)
        expected[1] += id + 1;
    run_kernel(f, name, groups_of(items, 1), got, sizeof got, every);
    CHECK_ARRAY(got, expected, COUNT_OF(got));
}

/* Each handover inside a warp takes a whole yield period, so few lanes take part. */
static void lock_within_a_warp(const struct fixture *f) {
    check_lock(f, "spin_lock", 3, 1);
}

static void lock_between_warps(const struct fixture *f) {
    check_lock(f, "spin_lock", f->group, f->lanes);
}

static void lock_while_others_wait_at_a_barrier(const struct fixture *f) {
    check_lock(f, "local_lock", f->ragged, (f->lanes + 1) / 2);
}

static void flag_set_later_in_the_code(const struct fixture *f) {
    const size_t sizes[] = {2, f->ragged};
    for (size_t i = 0; i < COUNT_OF(sizes); i++) {
        uint32_t got[2] = {0};
        run_kernel(f, "wait_for_last", groups_of(sizes[i], 1), got, sizeof got, 41);
        CHECK_EQ(got[1], 42);
    }
}

static void relay(uint32_t *data, struct range range, uint32_t n) {
    size_t size = range.local[0];
    for (size_t group = 0; group < range.global[0] / size; group++, data += size)
        for (size_t round = group % n; round < n; round++) {
            for (size_t id = 0; id < size; id++)
                for (uint32_t delay = data[id] & 3; delay > 0; delay--)
                    data[id] = data[id] * 5 + (data[id] >> 9);
            uint32_t first = data[0];
            for (size_t id = 0; id < size; id++)
                data[id] = id + 1 < size ? data[id + 1] : first;
        }
}

static void check_relay(const struct fixture *f, size_t size, size_t groups) {
    check_against(f, "relay", groups_of(size, groups), size * groups, 3, relay);
}

static void barriers_in_many_groups_with_partial_warps(const struct fixture *f) {
    check_relay(f, 1, 11);
    check_relay(f, f->lanes + 1, 11);
}

static void barriers_in_the_largest_groups(const struct fixture *f) {
    check_relay(f, f->group - 1, 1);
    check_relay(f, f->group, 3);
}

static void through_global_memory(uint32_t *data, struct range range, uint32_t n) {
    uint32_t *before = random_words(range.global[0]);
    for (size_t id = 0, size = range.local[0]; id < range.global[0]; id++)
        data[id] = before[id - id % size + size - 1 - id % size] + n;
    free(before);
}

static void barriers_order_global_memory(const struct fixture *f) {
    check_against(f, "through_global_memory", groups_of(f->ragged, 5), f->ragged * 5, 9,
                  through_global_memory);
}

void test_waiting(const struct fixture *f) {
    TEST(f, lock_within_a_warp);
    TEST(f, lock_between_warps);
    TEST(f, lock_while_others_wait_at_a_barrier);
    TEST(f, flag_set_later_in_the_code);
    TEST(f, barriers_in_many_groups_with_partial_warps);
    TEST(f, barriers_in_the_largest_groups);
    TEST(f, barriers_order_global_memory);
}

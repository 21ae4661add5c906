/* Divergence and reconvergence. */
#include "tests/system/kernels/control.cl"

/* Lanes that stayed apart would run the long stretch at least twice. */
static void lanes_join_again(const struct fixture *f) {
    uint64_t cycles[2];
    for (uint32_t n = 0; n < 2; n++) {
        uint32_t *data = random_words(f->lanes), last = f->lanes - 1, before = data[last];
        cycles[n] = run_kernel(f, "part_then_work", groups_of(f->lanes, 1), data,
                               f->lanes * sizeof *data, n);
        CHECK_EQ(data[last], part_then_work_item(last, before, n));
        free(data);
    }
    CHECK_THAT(2 * cycles[1] < 3 * cycles[0], "%llu cycles after parting, %llu without",
               (unsigned long long)cycles[1], (unsigned long long)cycles[0]);
}

void test_control(const struct fixture *f) {
    struct range range = groups_of(f->ragged, 3);
    TEST_ITEMS(f, lanes_leave_nested_loops_at_different_times, range, 0);
    TEST_ITEMS(f, every_lane_takes_its_own_case, range, 0);
    TEST_ITEMS(f, loop_with_three_entries, range, 0);
    TEST_ITEMS(f, one_callee_returns_to_many_callers, range, 0);
    TEST_ITEMS(f, one_lane_loops_while_the_rest_wait, groups_of(f->lanes, 1), 300);
    TEST(f, lanes_join_again);
}

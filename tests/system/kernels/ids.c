/* Work-item functions, over odd sizes and offsets in up to three dimensions. */
#include "tests/system/kernels/fixture.h"

/* Where a work-item is along one dimension. */
struct position {
    uint32_t global_id, local_id, group_id, global_size, local_size, groups, offset, padding;
};

static size_t items_in(const size_t size[3]) {
    return size[0] * (size[1] ? size[1] : 1) * (size[2] ? size[2] : 1);
}

static struct position position_of(struct range range, size_t item, uint32_t dimension) {
    if (dimension >= 3 || !range.global[dimension])
        return (struct position){.global_size = 1, .local_size = 1, .groups = 1};
    for (uint32_t d = 0; d < dimension; d++)
        item /= range.global[d];
    uint32_t size = range.global[dimension], local = range.local[dimension];
    uint32_t index = item % size, offset = range.offset[dimension];
    return (struct position){index + offset, index % local, index / local, size,
                             local,          size / local,  offset,        0};
}

static void describe(uint32_t *data, struct range range, uint32_t n) {
    (void)n;
    for (size_t item = 0; item < items_in(range.global); item++, data += 4)
        for (uint32_t d = 0; d < 3; d++) {
            struct position at = position_of(range, item, d);
            data[0] += at.global_id << 10 * d;
            data[1] += at.local_id << 10 * d;
            data[2] += at.group_id << 10 * d;
            data[3] += (at.local_size << 9 * d) + ((uint32_t)(range.global[d] != 0) << 28);
        }
}

/* The words past the range must stay as they were. */
static void check_range(const struct fixture *f, struct range range) {
    check_against(f, "describe", range, 4 * items_in(range.global) + 64, 0, describe);
}

static void odd_sizes_and_offsets(const struct fixture *f) {
    static const struct range ranges[] = {
        {{1}, {1}, {0}},
        {{39}, {13}, {900}},
        {{6, 10}, {3, 5}, {0, 7}},
        {{3, 2, 3}, {1, 1, 1}, {5, 0, 1000}},
        {{4, 3, 4}, {2, 3, 2}, {1, 2, 3}},
        {{2, 2, 14}, {1, 2, 7}, {0, 0, 0}},
    };
    for (size_t i = 0; i < COUNT_OF(ranges); i++)
        check_range(f, ranges[i]);
}

static void largest_group_along_each_dimension(const struct fixture *f) {
    for (int d = 0; d < 3; d++) {
        struct range range = {{1, 1, 1}, {1, 1, 1}, {0}};
        range.global[d] = range.local[d] = f->group;
        check_range(f, range);
    }
}

static void rows_that_straddle_warps(const struct fixture *f) {
    size_t depth = f->group >= 75 ? 5 : 1;
    check_range(f, (struct range){{5, 6, depth}, {5, 3, depth}, {17, 0, 3}});
}

static void any_dimension(uint32_t *data, struct range range, uint32_t n) {
    for (size_t item = 0; item < items_in(range.global); item++)
        ((struct position *)data)[item] = position_of(range, item, item % n);
}

static void dimension_chosen_at_run_time(const struct fixture *f) {
    struct range range = {{6, 2, 4}, {3, 2, 2}, {70000, 8, 9}};
    check_against(f, "any_dimension", range, 8 * items_in(range.global), 5, any_dimension);
}

static void driver_chosen_groups_cover_a_prime_range(const struct fixture *f) {
    uint32_t got[3][37][4] = {0};
    run_kernel(f, "describe", (struct range){.global = {37, 3}}, got, sizeof got, 0);
    for (uint32_t y = 0; y < 3; y++)
        for (uint32_t x = 0; x < 37; x++)
            CHECK_EQ(got[y][x][0], x | y << 10);
}

void test_ids(const struct fixture *f) {
    TEST(f, odd_sizes_and_offsets);
    TEST(f, largest_group_along_each_dimension);
    TEST(f, rows_that_straddle_warps);
    TEST(f, dimension_chosen_at_run_time);
    TEST(f, driver_chosen_groups_cover_a_prime_range);
}

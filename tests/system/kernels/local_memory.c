/* Addressing of local memory, and every way of hitting its banks. */
#include "tests/system/kernels/fixture.h"

enum { WORDS = 256 };

static void strided_loads(uint32_t *data, struct range range, uint32_t stride) {
    for (uint32_t id = 0; id < range.global[0]; id++)
        data[id] += (id * stride + 5) % WORDS * 0x01010101U;
}

static void loads_at_every_kind_of_stride(const struct fixture *f) {
    static const uint32_t strides[] = {0, 1, 2, 3, 16, 17, WORDS - 1};
    for (size_t i = 0; i < COUNT_OF(strides); i++)
        check_against(f, "strided_loads", groups_of(f->ragged, 1), f->ragged, strides[i],
                      strided_loads);
}

static void scatter_and_gather(uint32_t *data, struct range range, uint32_t odd) {
    (void)odd;
    uint32_t *before = random_words(range.global[0]);
    for (size_t id = 0; id < range.global[0]; id++)
        data[id] = before[before[id] % range.global[0]];
    free(before);
}

static void permuted_stores_and_random_loads(const struct fixture *f) {
    static const uint32_t multipliers[] = {1, 7, 33, WORDS - 1};
    for (size_t i = 0; i < COUNT_OF(multipliers); i++)
        check_against(f, "scatter_and_gather", groups_of(f->ragged, 1), f->ragged, multipliers[i],
                      scatter_and_gather);
}

/* The work-item at the other end of the same group. */
static size_t mirror(size_t id, size_t size) {
    return id / size * size + size - 1 - id % size;
}

static void static_and_dynamic_arrays_of_every_width(const struct fixture *f) {
    size_t size = f->ragged <= 64 ? f->ragged : 63, items = 3 * size;
    uint32_t *got = random_words(items), *before = random_words(items);
    cl_kernel kernel = gpu_kernel(f->program, "mixed_arrays");
    REQUIRE_CL(clSetKernelArg(kernel, 1, size, NULL));
    REQUIRE_CL(clSetKernelArg(kernel, 2, size * sizeof(cl_ulong), NULL));
    run_in_place(f, kernel, groups_of(size, 3), got, items * sizeof *got);
    for (size_t id = 0; id < items; id++) {
        uint32_t x = before[mirror(id, size)];
        CHECK_EQ(got[id], (uint8_t)x + 3 * (int16_t)(x >> 8) + 5 * (int8_t)(x >> 24) + (x >> 4));
    }
    free(got);
    free(before);
}

static void check_share(const struct fixture *f, size_t bytes) {
    enum { SIZE = 8, GROUPS = 10, ITEMS = SIZE * GROUPS };
    uint32_t *got = random_words(ITEMS), *before = random_words(ITEMS);
    cl_kernel kernel = gpu_kernel(f->program, "whole_share");
    gpu_set_uint(kernel, 1, bytes / sizeof *got);
    REQUIRE_CL(clSetKernelArg(kernel, 2, bytes, NULL));
    run_in_place(f, kernel, groups_of(SIZE, GROUPS), got, ITEMS * sizeof *got);
    for (size_t id = 0; id < ITEMS; id++)
        CHECK_EQ(got[id], 4 * before[mirror(id, SIZE)] + 3);
    free(got);
    free(before);
}

static void resident_groups_keep_to_their_own_share(const struct fixture *f) {
    check_share(f, 64);
    check_share(f, f->gpu.local_bytes / 8 + 32);
    check_share(f, f->gpu.local_bytes / 2);
}

static void one_group_can_use_all_of_it(const struct fixture *f) {
    check_share(f, f->gpu.local_bytes);
}

void test_local_memory(const struct fixture *f) {
    TEST(f, loads_at_every_kind_of_stride);
    TEST(f, permuted_stores_and_random_loads);
    TEST(f, static_and_dynamic_arrays_of_every_width);
    TEST(f, resident_groups_keep_to_their_own_share);
    TEST(f, one_group_can_use_all_of_it);
}

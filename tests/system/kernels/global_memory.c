/* Coalescing and the cache. Each check covers the whole buffer, so a stray store shows. */
#include "tests/system/kernels/fixture.h"

#include <string.h>

enum { HALF_WORDS = 512, WORDS = 2 * HALF_WORDS, GROUP_SIZE = 15, GROUPS = 5 };

static void check_each(const struct fixture *f, const char *name,
                       void (*model)(uint32_t *, struct range, uint32_t), const uint32_t *values,
                       size_t count) {
    size_t size = f->ragged < 40 ? f->ragged : GROUP_SIZE;
    for (size_t i = 0; i < count; i++)
        check_against(f, name, groups_of(size, GROUP_SIZE * GROUPS / size), WORDS, values[i],
                      model);
}

/* Checks the kernel that has the model's name, with each of the listed arguments. */
#define CHECK_EACH(f, model, ...)                                                                  \
    check_each(f, #model, model, (uint32_t[]){__VA_ARGS__}, COUNT_OF(((uint32_t[]){__VA_ARGS__})))

static uint16_t half_word(const uint32_t *data, size_t index) {
    return (uint16_t)(data[index / 2] >> index % 2 * 16);
}

static void narrow_loads(uint32_t *data, struct range range, uint32_t stride) {
    const uint8_t *bytes = (const uint8_t *)data;
    for (size_t id = 0, at = 1; id < range.global[0]; id++, at += stride)
        data[HALF_WORDS + id] = (int8_t)bytes[at] + 3 * bytes[at + 1] +
                                5 * (int16_t)half_word(data, at) + 7 * half_word(data, at + 1);
}

static void byte_stores(uint32_t *data, struct range range, uint32_t stride) {
    for (size_t id = 0; id < range.global[0]; id++)
        ((uint8_t *)data)[id * stride + 3] = (uint8_t)id;
}

static void half_word_stores(uint32_t *data, struct range range, uint32_t stride) {
    for (size_t id = 0; id < range.global[0]; id++)
        memcpy((char *)data + 2 * (id * stride + 1), &(uint16_t){(uint16_t)~id}, 2);
}

static void bytes_and_half_words_load_with_their_sign(const struct fixture *f) {
    CHECK_EACH(f, narrow_loads, 0, 1, 2, 4, 7);
}

static void bytes_and_half_words_leave_their_neighbours(const struct fixture *f) {
    CHECK_EACH(f, byte_stores, 1, 3, 4, 33);
    CHECK_EACH(f, half_word_stores, 1, 2, 5);
}

static void shifted_copy(uint32_t *data, struct range range, uint32_t shift) {
    for (size_t id = 0; id < range.global[0]; id++)
        data[HALF_WORDS + id + shift * 5 % 16] = data[id + shift] + data[id];
}

static void unaligned_vectors(uint32_t *data, struct range range, uint32_t shift) {
    for (size_t i = 0; i < 3 * range.global[0]; i++)
        data[HALF_WORDS + 1 + i] = data[shift + i - i % 3 + (i + 2) % 3];
}

static void streams_that_straddle_lines(const struct fixture *f) {
    CHECK_EACH(f, shifted_copy, 0, 1, 7, 15);
    CHECK_EACH(f, unaligned_vectors, 0, 5);
}

static void gather(uint32_t *data, struct range range, uint32_t span) {
    for (size_t id = 0; id < range.global[0]; id++)
        data[HALF_WORDS + (id * 37 + 11) % HALF_WORDS] = data[data[id] % span];
}

static void random_gather_and_scatter(const struct fixture *f) {
    CHECK_EACH(f, gather, 3, 16, HALF_WORDS);
}

static void one_lane_wins_a_store_to_the_same_word(const struct fixture *f) {
    uint32_t got[GROUPS] = {0};
    run_kernel(f, "same_word", groups_of(f->ragged, GROUPS), got, sizeof got, 0xff0);
    for (size_t i = 0; i < GROUPS; i++)
        CHECK_THAT(got[i] - 0xff0 < f->ragged, "no work-item stored %#x", got[i]);
}

/* In words: 8 KiB, a way of the largest cache, where the memory has room. */
static uint32_t set_stride(const struct fixture *f) {
    return f->gpu.memory_bytes > 1 << 20 ? 2048 : 128;
}

static void one_set(uint32_t *data, struct range range, uint32_t stride) {
    for (uint32_t id = 0; id < range.global[0]; id++) {
        uint32_t *own = data + id % 12 * stride + id / 12;
        *own = (*own + id) * 3;
    }
}

static void lanes_evict_each_others_lines(const struct fixture *f) {
    check_against(f, "one_set", groups_of(16, 6), 12 * set_stride(f), set_stride(f), one_set);
}

static void lines_of_one_set(uint32_t *data, struct range range, uint32_t stride) {
    for (uint32_t id = 0; id < range.global[0]; id++)
        data[id / 16 * stride + id % 16] = id % 3 ? id : ~id;
}

static void warps_evict_each_others_lines(const struct fixture *f) {
    check_against(f, "lines_of_one_set", groups_of(f->group, 768 / f->group), 48 * set_stride(f),
                  set_stride(f), lines_of_one_set);
}

static void rewrite(uint32_t *data, struct range range, uint32_t pause) {
    for (uint32_t id = 0; id < range.global[0]; id++)
        for (uint32_t round = 0, x = id; round < 24; round++) {
            for (uint32_t i = 0; i < (pause + round) % 7; i++)
                x = x * 5 + i;
            uint32_t *own = data + round % 6 * 160 + id;
            *own = round < 6 ? x : round % 2 ? *own + x : *own ^ x;
        }
}

static void lines_change_while_they_are_written_back(const struct fixture *f) {
    for (uint32_t pause = 0; pause < 3; pause++)
        check_against(f, "rewrite", groups_of(16, 10), WORDS, pause, rewrite);
}

static void launches_see_the_hosts_writes_and_each_others(const struct fixture *f) {
    uint32_t *expected = random_words(WORDS), *got = random_words(WORDS);
    cl_mem buffer = gpu_buffer(&f->gpu, expected, WORDS * sizeof *got);
    cl_kernel kernel = gpu_kernel(f->program, "one_set");
    gpu_set_buffer(kernel, 0, buffer);
    gpu_set_uint(kernel, 1, 1);
    for (uint32_t round = 0; round < 3; round++) {
        gpu_run(&f->gpu, kernel, groups_of(12, 1));
        one_set(expected, groups_of(12, 1), 1);
        expected[round] = 1000 + round;
        REQUIRE_CL(clEnqueueWriteBuffer(f->gpu.queue, buffer, CL_TRUE, round * sizeof *got,
                                        sizeof *got, &expected[round], 0, NULL, NULL));
    }
    gpu_read(&f->gpu, buffer, got, WORDS * sizeof *got);
    CHECK_ARRAY(got, expected, WORDS);
    REQUIRE_CL(clReleaseKernel(kernel));
    REQUIRE_CL(clReleaseMemObject(buffer));
    free(got);
    free(expected);
}

void test_global_memory(const struct fixture *f) {
    TEST(f, bytes_and_half_words_load_with_their_sign);
    TEST(f, bytes_and_half_words_leave_their_neighbours);
    TEST(f, streams_that_straddle_lines);
    TEST(f, random_gather_and_scatter);
    TEST(f, one_lane_wins_a_store_to_the_same_word);
    TEST(f, lanes_evict_each_others_lines);
    TEST(f, warps_evict_each_others_lines);
    TEST(f, lines_change_while_they_are_written_back);
    TEST(f, launches_see_the_hosts_writes_and_each_others);
}

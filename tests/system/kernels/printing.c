/* printf: whole lines, in each work-item's order, from anywhere, and as many as there are. */
#include "tests/support/capture.h"
#include "tests/system/kernels/fixture.h"

#include <string.h>

static char *printed_by(const struct fixture *f, const char *name, struct range range, uint32_t n) {
    uint32_t unused = 0;
    struct capture capture = capture_begin(STDOUT_FILENO);
    run_kernel(f, name, range, &unused, sizeof unused, n);
    return capture_end(capture);
}

/* Gathers the lines by the number that starts them, and otherwise keeps their order. */
static char *grouped_by_item(const char *text, size_t items) {
    char *grouped = check_calloc(strlen(text) + 1, 1), *end = grouped;
    for (size_t id = 0; id < items; id++)
        for (const char *line = text, *next; (next = strchr(line, '\n')); line = next + 1)
            if (strtoul(line, NULL, 10) == id)
                end = mempcpy(end, line, (size_t)(next + 1 - line));
    CHECK_EQ(strlen(grouped), strlen(text));
    return grouped;
}

/* `model` prints on the host what one work-item should. */
static void check_lines(const struct fixture *f, const char *name, struct range range, uint32_t n,
                        void (*model)(uint32_t id, uint32_t n)) {
    struct capture capture = capture_begin(STDOUT_FILENO);
    for (uint32_t id = 0; id < range.global[0]; id++)
        model(id, n);
    char *expected = capture_end(capture), *text = printed_by(f, name, range, n);
    char *grouped = grouped_by_item(text, range.global[0]);
    CHECK_TEXT(grouped, expected);
    free(grouped);
    free(text);
    free(expected);
}

static void from_helpers(uint32_t id, uint32_t n) {
    uint32_t step = 0;
    for (; step < id % 3 * 2; step += 2) {
        printf("%u step %u leaf %lld\n", id, step, -((long long)id << 33));
        printf("%u step %u branch %c %.2f\n", id, step + 1, 'a' + id % 26, id * 0.25);
    }
    printf("%u step %u leaf %u\n", id, step, n);
}

static void nested_helpers_print_in_each_items_order(const struct fixture *f) {
    check_lines(f, "from_helpers", groups_of(f->ragged, 2), 9, from_helpers);
}

static void barriers_order_the_output(const struct fixture *f) {
    size_t size = f->ragged / 4 * 4;
    struct capture capture = capture_begin(STDOUT_FILENO);
    for (const char *round = "302"; *round; round++)
        for (size_t i = 0; i < size / 4; i++)
            printf("round %c\n", *round);
    char *expected = capture_end(capture);
    char *text = printed_by(f, "between_barriers", groups_of(size, 1), 0);
    CHECK_TEXT(text, expected);
    free(text);
    free(expected);
}

static void flood(uint32_t id, uint32_t n) {
    for (uint32_t i = 0; i < n; i++)
        printf("%u line %u %u,%u,-1,%u\n", id, i, id, i, id * i);
}

/* 64 work-items print 6 records of 7 words: five times the ring of ulx3s. */
static void output_larger_than_the_ring_is_whole(const struct fixture *f) {
    check_lines(f, "flood", groups_of(16, 4), 6, flood);
}

void test_printing(const struct fixture *f) {
    TEST(f, nested_helpers_print_in_each_items_order);
    TEST(f, barriers_order_the_output);
    TEST(f, output_larger_than_the_ring_is_whole);
}

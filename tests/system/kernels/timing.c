/* A launch takes the same number of cycles every time. */
#include "tests/support/capture.h"
#include "tests/system/kernels/fixture.h"

enum { WORDS = 1024 };

static uint64_t cycles_of(const struct fixture *f, const char *name, size_t groups, uint32_t n) {
    uint32_t *data = random_words(WORDS);
    struct capture capture = capture_begin(STDOUT_FILENO);
    uint64_t cycles =
        run_kernel(f, name, groups_of(f->ragged, groups), data, WORDS * sizeof *data, n);
    free(capture_end(capture));
    free(data);
    return cycles;
}

static void same_cycles_whatever_ran_before(const struct fixture *f) {
    uint64_t first = cycles_of(f, "busy", 3, 2);
    CHECK_EQ(cycles_of(f, "busy", 3, 2), first);
    CHECK(cycles_of(f, "busy", 1, 1) < first);
    CHECK_EQ(cycles_of(f, "busy", 3, 2), first);
}

static void same_cycles_when_the_printf_ring_fills(const struct fixture *f) {
    uint32_t lines = 1 + 300 / f->ragged;
    uint64_t first = cycles_of(f, "chatty", 1, lines);
    CHECK(first > 0);
    CHECK_EQ(cycles_of(f, "chatty", 1, lines), first);
}

void test_timing(const struct fixture *f) {
    TEST(f, same_cycles_whatever_ran_before);
    TEST(f, same_cycles_when_the_printf_ring_fills);
}

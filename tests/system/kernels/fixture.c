#include "tests/system/kernels/fixture.h"

#include "tests/support/rng.h"
#include "tests/system/kernels/portable.h"

uint32_t *random_words(size_t count) {
    uint32_t *words = check_calloc(count, sizeof *words);
    rng_fill(&(struct rng){1}, words, count * sizeof *words);
    return words;
}

uint64_t run_in_place(const struct fixture *f, cl_kernel kernel, struct range range, void *data,
                      size_t size) {
    cl_mem buffer = gpu_buffer(&f->gpu, data, size);
    gpu_set_buffer(kernel, 0, buffer);
    uint64_t cycles = 0;
    CHECK_EQ(gpu_try_run(&f->gpu, kernel, range, &cycles), CL_SUCCESS);
    gpu_read(&f->gpu, buffer, data, size);
    REQUIRE_CL(clReleaseMemObject(buffer));
    REQUIRE_CL(clReleaseKernel(kernel));
    return cycles;
}

uint64_t run_kernel(const struct fixture *f, const char *name, struct range range, void *data,
                    size_t size, uint32_t n) {
    cl_kernel kernel = gpu_kernel(f->program, name);
    gpu_set_uint(kernel, 1, n);
    return run_in_place(f, kernel, range, data, size);
}

static void check_words(const char *name, uint32_t n, struct range range, uint32_t *got,
                        uint32_t *expected, size_t words) {
    char *label = check_format("%s with n = %u in groups of %zu: data", name, n, range.local[0]);
    check_array(__FILE__, __LINE__, label, got, expected, words, sizeof *got);
    free(label);
    free(got);
    free(expected);
}

void check_against(const struct fixture *f, const char *name, struct range range, size_t words,
                   uint32_t n, void (*model)(uint32_t *data, struct range range, uint32_t n)) {
    uint32_t *got = random_words(words), *expected = random_words(words);
    run_kernel(f, name, range, got, words * sizeof *got, n);
    model(expected, range, n);
    check_words(name, n, range, got, expected, words);
}

void check_item_function(const struct fixture *f, const char *name, struct range range, uint32_t n,
                         uint (*function)(uint id, uint x, uint n)) {
    size_t items = range.global[0];
    uint32_t *got = random_words(items), *expected = random_words(items);
    run_kernel(f, name, range, got, items * sizeof *got, n);
    for (uint id = 0; id < items; id++)
        expected[id] = function(id, expected[id], n);
    check_words(name, n, range, got, expected, items);
}

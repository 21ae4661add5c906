/* A fault ends a launch wherever its other warps are, and leaves nothing behind for the next. */
#include "tests/support/capture.h"
#include "tests/system/kernels/fixture.h"

static void add_one(uint32_t *data, struct range range, uint32_t n) {
    (void)n;
    for (size_t id = 0; id < range.global[0]; id++)
        data[id]++;
}

static void check_fault(const struct fixture *f, const char *name, uint32_t n, const char *kind) {
    struct range range = groups_of(f->ragged, 4);
    cl_mem buffer = gpu_buffer(&f->gpu, NULL, range.global[0] * sizeof(uint32_t));
    cl_kernel kernel = gpu_kernel(f->program, name);
    gpu_set_buffer(kernel, 0, buffer);
    gpu_set_uint(kernel, 1, n);
    struct capture capture = capture_begin(STDERR_FILENO);
    cl_int status = gpu_try_run(&f->gpu, kernel, range, NULL);
    char *report = capture_end(capture);
    CHECK_EQ(status, CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST);
    CHECK_CONTAINS(report, kind);
    CHECK_CONTAINS(report, name);
    free(report);
    REQUIRE_CL(clReleaseKernel(kernel));
    REQUIRE_CL(clReleaseMemObject(buffer));

    check_against(f, "skip_barrier", range, range.global[0], 0, add_one);
}

static void recovers_from_a_null_pointer(const struct fixture *f) {
    check_fault(f, "store_at", 8, "null");
}

static void recovers_from_an_unmapped_address(const struct fixture *f) {
    check_fault(f, "store_at", 0xfffffff0, "unmapped");
}

static void recovers_from_a_misaligned_address(const struct fixture *f) {
    check_fault(f, "shifted_load", 2, "misaligned");
}

static void recovers_from_barrier_divergence(const struct fixture *f) {
    check_fault(f, "skip_barrier", 1, "barrier divergence");
}

void test_faults(const struct fixture *f) {
    TEST(f, recovers_from_a_null_pointer);
    TEST(f, recovers_from_an_unmapped_address);
    TEST(f, recovers_from_a_misaligned_address);
    TEST(f, recovers_from_barrier_divergence);
}

/* Kernel arguments, and NULL above all. */
#include "tests/system/kernels/fixture.h"

#define SET_VALUE(kernel, index, value)                                                            \
    REQUIRE_CL(clSetKernelArg(kernel, index, sizeof(value), &(value)))

static const struct range one_item = {.global = {1}};

/* OpenCL has two ways to pass no buffer, so take turns. */
static void set_optional(cl_kernel kernel, cl_uint index, cl_mem buffer) {
    if (buffer || index % 2)
        gpu_set_buffer(kernel, index, buffer);
    else
        REQUIRE_CL(clSetKernelArg(kernel, index, sizeof(cl_mem), NULL));
}

/* One kernel object serves every launch, so that a stale pointer would show. */
static void every_mix_of_null_and_real_buffers(const struct fixture *f) {
    cl_mem real = gpu_buffer(&f->gpu, &(uint32_t){77}, sizeof(uint32_t));
    cl_kernel kernel = gpu_kernel(f->program, "optional");
    for (uint32_t nulls = 0; nulls <= 8; nulls++) {
        uint32_t got[4] = {0}, expected[4] = {[3] = nulls % 8};
        for (cl_uint i = 0; i < 3; i++) {
            set_optional(kernel, 1 + i, nulls >> i & 1 ? NULL : real);
            expected[i] = nulls >> i & 1 ? 10 * (i + 1) : 77;
        }
        REQUIRE_CL(clRetainKernel(kernel));
        run_in_place(f, kernel, one_item, got, sizeof got);
        CHECK_ARRAY(got, expected, COUNT_OF(got));
    }
    REQUIRE_CL(clReleaseKernel(kernel));
    REQUIRE_CL(clReleaseMemObject(real));
}

static void null_beyond_the_constant_bank(const struct fixture *f) {
    cl_mem real = gpu_buffer(&f->gpu, &(uint32_t){77}, sizeof(uint32_t));
    for (int present = 1; present >= 0; present--) {
        cl_kernel kernel = gpu_kernel(f->program, "optional_after_many");
        for (cl_uint argument = 1; argument <= 8; argument++) {
            cl_uint16 vector;
            for (cl_uint i = 0; i < 16; i++)
                vector.s[i] = 100 * argument + i;
            SET_VALUE(kernel, argument, vector);
        }
        set_optional(kernel, 9, present ? real : NULL);
        uint32_t got[2] = {0};
        run_in_place(f, kernel, one_item, got, sizeof got);
        CHECK_EQ(got[0], present ? 77 : 10);
        CHECK_EQ(got[1], 3600 + 21 + 15);
    }
    REQUIRE_CL(clReleaseMemObject(real));
}

static void first_local_and_private_variables_are_not_null(const struct fixture *f) {
    uint32_t got[4] = {0}, expected[] = {40, 1, 41, 2};
    run_kernel(f, "first_bytes", one_item, got, sizeof got, 40);
    CHECK_ARRAY(got, expected, COUNT_OF(got));
}

static void values_of_every_size_and_alignment(const struct fixture *f) {
    const cl_char a = -3;
    const cl_ulong b = 0x0123456789abcdef;
    const cl_short c = -30000;
    const cl_uchar3 d = {{201, 202, 203}};
    const struct {
        cl_char tag;
        cl_long wide;
        cl_short narrow[3];
    } e = {-5, 1LL << 40, {100, 200, -300}};
    const cl_float one = 1;
    cl_kernel kernel = gpu_kernel(f->program, "by_value");
    SET_VALUE(kernel, 1, a);
    SET_VALUE(kernel, 2, b);
    SET_VALUE(kernel, 3, c);
    SET_VALUE(kernel, 4, d);
    SET_VALUE(kernel, 5, e);
    SET_VALUE(kernel, 6, one);
    int64_t got[6] = {0}, expected[] = {a, (int64_t)b, c, 203201, e.wide - 205, 0x3f800000};
    run_in_place(f, kernel, one_item, got, sizeof got);
    CHECK_ARRAY(got, expected, COUNT_OF(got));
}

void test_arguments(const struct fixture *f) {
    TEST(f, every_mix_of_null_and_real_buffers);
    TEST(f, null_beyond_the_constant_bank);
    TEST(f, first_local_and_private_variables_are_not_null);
    TEST(f, values_of_every_size_and_alignment);
}

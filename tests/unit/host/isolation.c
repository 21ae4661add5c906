/* What one buffer, and one launch, can and cannot do to another, with no option set. */
#include "tests/unit/host/fixture.h"

enum { WORDS = 1024, BYTES = 4 * WORDS, MIB = 1 << 20 };

static const char poke_source[] = "kernel void poke(global int *a, global int *b, int index) {\n"
                                  "    a[index + (int)get_global_id(0)] = -1;\n"
                                  "}\n";
static const char first_source[] =
    "kernel void first(global int *out, global const int *in) { *out = *in; }";

static uint32_t counting[WORDS], got[WORDS];
static char *report;

static cl_mem new_buffer(cl_mem_flags flags, size_t size) {
    return CREATE(clCreateBuffer(gpu.context, flags, size, NULL, &created));
}

static cl_mem part_of(cl_mem parent, size_t origin, size_t size) {
    return CREATE(clCreateSubBuffer(parent, 0, CL_BUFFER_CREATE_TYPE_REGION,
                                    &(cl_buffer_region){origin, size}, &created));
}

/* Leaves what the launch said in `report`. */
static bool runs(cl_kernel kernel, struct range range) {
    struct capture capture = capture_begin(STDERR_FILENO);
    cl_int status = gpu_try_run(&gpu, kernel, range, NULL);
    free(report);
    report = capture_end(capture);
    return status == CL_SUCCESS;
}

static bool run_with(const char *source, cl_mem a, cl_mem b, int index, size_t items) {
    cl_kernel kernel = build_kernel(source, NULL);
    gpu_set_buffer(kernel, 0, a);
    gpu_set_buffer(kernel, 1, b);
    if (strstr(source, "int index"))
        gpu_set_uint(kernel, 2, (cl_uint)index);
    bool ran = runs(kernel, (struct range){.global = {items}});
    clReleaseKernel(kernel);
    return ran;
}

static void check_said(const char *text) {
    CHECK_THAT(strstr(report, text), "the report is `%s`", report);
}

static void check_counts(cl_mem buffer) {
    /* A launch makes the host read the device's own bytes. */
    CHECK(run_with(poke_source, buffer, buffer, 0, 1));
    gpu_read(&gpu, buffer, got, BYTES);
    CHECK_ARRAY(got + 1, counting + 1, WORDS - 1);
}

static void a_store_off_a_buffer_faults_at_any_distance(void) {
    static const int indices[] = {-1,      WORDS + 512, WORDS + 768, 2 * WORDS,
                                  1000000, -WORDS,      -1000000};
    for (size_t i = 0; i < COUNT_OF(indices); i++) {
        cl_mem below = gpu_buffer(&gpu, counting, BYTES), own = gpu_buffer(&gpu, counting, BYTES);
        cl_mem above = gpu_buffer(&gpu, counting, BYTES);
        check_counts(below), check_counts(own), check_counts(above);
        CHECK(!run_with(poke_source, own, indices[i] < 0 ? below : above, indices[i], 1));
        char *expected = check_format("out of bounds: 4-byte write at byte %d of `a` (global, 4096 "
                                      "bytes)\n  kernel poke, work-item (0,0,0), group (0,0,0)\n"
                                      "  at <source>:2:",
                                      4 * indices[i]);
        check_said(expected);
        free(expected);
        check_counts(below), check_counts(above);
        clReleaseMemObject(below), clReleaseMemObject(own), clReleaseMemObject(above);
    }
}

static void a_range_rounded_up_to_a_group_stays_in_the_padding(void) {
    cl_mem own = gpu_buffer(&gpu, counting, BYTES), above = gpu_buffer(&gpu, counting, BYTES);
    CHECK(run_with(poke_source, own, above, 0, WORDS + 512));
    CHECK_TEXT(report, "");
    check_counts(above);
}

static void a_stray_read_is_harmless(void) {
    static const char source[] = "kernel void look(global int *a, global int *b, int index) {\n"
                                 "    *b = a[index] + a[-index];\n"
                                 "}\n";
    CHECK(run_with(source, new_buffer(0, 4), new_buffer(0, 4), 100000, 1));
}

static void sub_buffers_are_kept_apart(void) {
    cl_mem parent = new_buffer(0, 2 * BYTES);
    cl_mem low = part_of(parent, 0, BYTES), high = part_of(parent, BYTES, BYTES);
    REQUIRE_CL(clEnqueueWriteBuffer(gpu.queue, high, true, 0, BYTES, counting, NO_EVENTS));
    CHECK(!run_with(poke_source, low, high, WORDS + 1, 1));
    check_said("out of bounds: 4-byte write at byte 4100 of `a`");
    check_counts(high);
}

static void pointers_into_one_buffer_compare_as_its_bytes_lie(void) {
    static const char source[] = "kernel void gap(global int *a, global int *b) { *a = b - a; }";
    cl_mem parent = new_buffer(0, 2 * BYTES);
    CHECK(run_with(source, parent, part_of(parent, BYTES, 64), 0, 1));
    CHECK_EQ(first_word(parent), WORDS);
    CHECK(run_with(source, parent, parent, 0, 1));
    CHECK_EQ(first_word(parent), 0);
}

static void a_pointer_that_a_launch_stored_serves_the_next(void) {
    cl_mem list = new_buffer(0, 64);
    CHECK(run_with("kernel void link(global uint *a, global int *b) { a[1] = (uint)a; }", list,
                   NULL, 0, 1));
    CHECK(run_with("kernel void use(global int *b, global uint *a) { *(global int *)a[1] = 9; }",
                   new_buffer(0, 4), list, 0, 1));
    CHECK_EQ(first_word(list), 9);
}

static void a_store_that_breaks_both_promises_faults(void) {
    CHECK(!run_with("kernel void k(global const int *a, global int *b) { *(global int *)a = 1; }",
                    new_buffer(CL_MEM_READ_ONLY, 64), NULL, 0, 1));
    check_said("read-only memory: 4-byte write at byte 0 of `a`");
}

static void more_buffers_than_segments_all_get_their_stores(void) {
    enum { BUFFERS = 48 };
    char source[4096] = "kernel void many(global int *p0", *end = strchr(source, 0);
    for (int i = 1; i < BUFFERS; i++)
        end += sprintf(end, ", global int *p%d", i);
    end += sprintf(end, ") {");
    for (int i = 0; i < BUFFERS; i++)
        end += sprintf(end, "*p%d = %d;", i, 100 + i);
    sprintf(end, "}");
    cl_kernel kernel = build_kernel(source, NULL);
    cl_mem buffers[BUFFERS];
    for (cl_uint i = 0; i < BUFFERS; i++)
        gpu_set_buffer(kernel, i, buffers[i] = new_buffer(0, 4));
    CHECK(runs(kernel, (struct range){.global = {1}}));
    for (cl_uint i = 0; i < BUFFERS; i++)
        CHECK_EQ(first_word(buffers[i]), 100 + i);
}

/* On a large device, such buffers span several segments. */
static void the_largest_launch_needs_no_padding(void) {
    static const char source[] = "kernel void ends(global int *a, global int *b, int index) {\n"
                                 "    a[3 * index - 1] = 5; b[index - 1 - 1280] = 6;\n"
                                 "}\n";
    size_t quarter = gpu.memory_bytes / 4;
    cl_mem a = new_buffer(0, 3 * quarter), b = new_buffer(0, quarter - 4 * 1280);
    CHECK(run_with(source, a, b, (int)(quarter / 4), 1));
    REQUIRE_CL(clEnqueueReadBuffer(gpu.queue, a, true, 3 * quarter - 4, 4, got, NO_EVENTS));
    REQUIRE_CL(clEnqueueReadBuffer(gpu.queue, b, true, quarter - 4 * 1281, 4, got + 1, NO_EVENTS));
    CHECK_ARRAY(got, ((uint32_t[]){5, 6}), 2);
    clReleaseMemObject(a), clReleaseMemObject(b);
}

static void a_write_takes_effect_after_a_stray_store(void) {
    cl_mem own = new_buffer(0, 128), table = new_buffer(CL_MEM_READ_ONLY, BYTES);
    for (int round = 0; round < 2; round++) {
        REQUIRE_CL(clEnqueueWriteBuffer(gpu.queue, table, true, 0, BYTES, counting, NO_EVENTS));
        CHECK(run_with(first_source, own, table, 0, 1));
        CHECK_EQ(first_word(own), counting[0]);
        run_with(poke_source, own, NULL, 0, 1024);
    }
}

static void dirty_free_memory(void) {
    cl_mem old = new_buffer(0, 4 * BYTES);
    CHECK(run_with(poke_source, old, NULL, 0, 4 * WORDS));
    clReleaseMemObject(old);
}

static void a_new_buffer_holds_zeros_around_what_is_written(void) {
    for (int way = 0; way < 3; way++) {
        uint32_t expected[WORDS] = {0};
        cl_mem source = gpu_buffer(&gpu, counting, BYTES);
        CHECK(run_with(first_source, source, source, 0, 1));
        dirty_free_memory();
        cl_mem fresh = new_buffer(0, BYTES);
        if (way == 1)
            REQUIRE_CL(
                clEnqueueWriteBuffer(gpu.queue, fresh, true, 100, 2000, counting, NO_EVENTS));
        if (way == 2)
            REQUIRE_CL(clEnqueueCopyBuffer(gpu.queue, source, fresh, 0, 100, 2000, NO_EVENTS));
        memcpy(expected + 25, counting, way ? 2000 : 0);
        CHECK(run_with(first_source, fresh, fresh, 0, 1));
        gpu_read(&gpu, fresh, got, BYTES);
        CHECK_ARRAY(got, expected, WORDS);
        clReleaseMemObject(source), clReleaseMemObject(fresh);
    }
}

/* The stacks of all resident work-items would be several times the memory. */
static void only_the_stacks_that_fit_are_reserved(void) {
    static const char source[] = "kernel void deep(global uint *out) {\n"
                                 "    volatile uint words[DEPTH];\n"
                                 "    uint i = get_global_id(0);\n"
                                 "    words[i] = i, words[DEPTH - 1 - i] = 2 * i;\n"
                                 "    barrier(CLK_GLOBAL_MEM_FENCE);\n"
                                 "    out[i] = words[i] + words[DEPTH - 1 - i];\n"
                                 "}\n";
    char *options = check_format("-DDEPTH=%d", gpu.memory_bytes < MIB ? 5000 : 150000);
    cl_kernel kernel = build_kernel(source, options);
    free(options);
    cl_mem out = new_buffer(0, BYTES);
    gpu_set_buffer(kernel, 0, out);
    static const struct range ranges[] = {{.global = {1}}, {.global = {512}}, {{512}, {2}, {0}}};
    for (size_t r = 0; r < COUNT_OF(ranges); r++) {
        CHECK(runs(kernel, ranges[r]));
        gpu_read(&gpu, out, got, BYTES);
        for (size_t i = 0; i < ranges[r].global[0]; i++)
            CHECK_EQ(got[i], 3 * i);
    }
}

int main(void) {
    gpu = gpu_open(NULL);
    for (uint32_t i = 0; i < WORDS; i++)
        counting[i] = 1000 + i;
    RUN(a_write_takes_effect_after_a_stray_store);
    RUN(a_new_buffer_holds_zeros_around_what_is_written);
    RUN(only_the_stacks_that_fit_are_reserved);
    RUN(pointers_into_one_buffer_compare_as_its_bytes_lie);
    RUN(a_pointer_that_a_launch_stored_serves_the_next);
    if (INFO(cl_ulong, clGetDeviceInfo, gpu.device, CL_DEVICE_GLOBAL_MEM_CACHE_SIZE)) {
        RUN(a_store_off_a_buffer_faults_at_any_distance);
        RUN(a_range_rounded_up_to_a_group_stays_in_the_padding);
        RUN(a_stray_read_is_harmless);
        RUN(sub_buffers_are_kept_apart);
        RUN(a_store_that_breaks_both_promises_faults);
        RUN(the_largest_launch_needs_no_padding);
        RUN(more_buffers_than_segments_all_get_their_stores);
    }
    free(report);
    return check_finish();
}

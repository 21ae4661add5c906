/* Reports of faults and of kernels that do not fit, word for word, and life after them. */
#include "tests/unit/host/fixture.h"

static char heard[2048];

static void hear(const char *text, const void *details, size_t size, void *unused) {
    (void)details, (void)size, (void)unused;
    snprintf(heard, sizeof heard, "%s\n", text);
}

/* Runs a kernel that must fail, and returns the report, which stderr and the callback share. */
static const char *report_of(cl_kernel kernel, struct range range, cl_int expected) {
    struct capture capture = capture_begin(STDERR_FILENO);
    cl_int status = gpu_try_run(&gpu, kernel, range, NULL);
    char *text = capture_end(capture);
    CHECK_EQ(status, expected);
    CHECK_TEXT(text, heard);
    free(text);

    static cl_kernel add;
    add = add ? add : build_kernel(add_source, NULL);
    cl_mem buffer = gpu_buffer(&gpu, NULL, 4);
    enqueue_add(gpu.queue, add, buffer, 1, 8);
    CHECK_EQ(first_word(buffer), 8);
    return heard;
}

/* The kernel's one argument is a null pointer. */
static const char *fault_of(const char *source, struct range range) {
    cl_kernel kernel = build_kernel(source, NULL);
    gpu_set_buffer(kernel, 0, NULL);
    return report_of(kernel, range, CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST);
}

static const struct range one_item = {.global = {1}};

static void a_report_names_item_group_and_line(void) {
    CHECK_TEXT(fault_of("\xef\xbb\xbfkernel void scale(global int *p) { // \xc3\xa9\r\n"
                        "\r\n"
                        "    if (get_global_id(0) == 107 && get_global_id(1) == 203 &&\r\n"
                        "        get_global_id(2) == 301)\r\n"
                        "\t\tp[2] = 1; /* 100%s */\r\n"
                        "}",
                        (struct range){{9, 4, 2}, {3, 2, 1}, {100, 200, 300}}),
               "heddle: null pointer: 4-byte write at 0x8\n"
               "  kernel scale, work-item (107,203,301), group (2,1,1)\n"
               "  at <source>:5:8\n"
               "      p[2] = 1; /* 100%s */\n");
}

static void each_kind_has_its_name(void) {
    CHECK_CONTAINS(fault_of("kernel void k(global int *p) { p[0x4000000] = 1; }", one_item),
                   "heddle: unmapped address: 4-byte write at 0x10000000, past the ");
    CHECK_CONTAINS(
        fault_of("kernel void k(global char *p) { *p = *(volatile global short *)(p + 4099); }",
                 one_item),
        "heddle: misaligned: 2-byte read at 0x1003");
    CHECK_CONTAINS(fault_of("kernel void k(global int *p) {\n"
                            "    if (get_local_id(0)) barrier(CLK_LOCAL_MEM_FENCE);\n"
                            "}",
                            (struct range){.global = {4}, .local = {4}}),
                   "heddle: barrier divergence: ");
    CHECK_CONTAINS(heard, "at <source>:2:");
}

static void a_line_of_a_header_is_quoted(void) {
    char *path = check_format("%s/poke.h", scratch_folder());
    char *source = check_format("#include \"%s\"\nkernel void k(global int *p) { poke(p); }", path);
    write_text_file(path, "void poke(global int *p) {\n    *p = 5;\n}");
    CHECK_CONTAINS(fault_of(source, one_item), "/poke.h:2:8\n      *p = 5;\n");
    free(source);
    free(path);
}

static void a_long_line_is_cut_between_characters(void) {
    char *source =
        check_format("kernel void k(global int *p) {\n*p = 1; // %0226d\xc3\xa9\xc3\xa9\n}", 0);
    CHECK_CONTAINS(fault_of(source, one_item), "000\xc3\xa9...\n");
    free(source);
}

static void output_comes_before_the_report(void) {
    cl_kernel kernel =
        build_kernel("kernel void k(global int *p) { printf(\"last %d\", 7); *p = 1; }", NULL);
    gpu_set_buffer(kernel, 0, NULL);
    struct capture output = capture_begin(STDOUT_FILENO), errors = capture_begin(STDERR_FILENO);
    dup2(STDOUT_FILENO, STDERR_FILENO);
    gpu_try_run(&gpu, kernel, one_item, NULL);
    free(capture_end(errors));
    char *text = capture_end(output);
    CHECK_CONTAINS(text, "last 7heddle: null pointer");
    free(text);
}

static void the_watchdog_stops_a_loop(void) {
    static const char spin[] = "kernel void k(global int *p) { for (volatile int on = 1; on;) {} }";
    setenv("HEDDLE_WATCHDOG_MS", "0.5", 1);
    CHECK_CONTAINS(fault_of(spin, one_item), "heddle: watchdog: still running after ");
    unsigned long cycles = strtoul(heard + strcspn(heard, "0123456789"), NULL, 10);
    CHECK_THAT(cycles >= gpu.clock_mhz * 500 && cycles < gpu.clock_mhz * 500 + 3 * 4096,
               "it took %lu cycles", cycles);

    cl_kernel kernel = build_kernel("kernel void k(void) {}", NULL);
    setenv("HEDDLE_WATCHDOG_MS", "2s", 1);
    struct capture capture = capture_begin(STDERR_FILENO);
    CHECK(gpu_try_run(&gpu, kernel, one_item, NULL) != CL_SUCCESS);
    free(capture_end(capture));
    CHECK_CONTAINS(heard, "HEDDLE_WATCHDOG_MS is `2s`; give milliseconds");
    unsetenv("HEDDLE_WATCHDOG_MS");
}

static void check_sizes(const char *report, const char *format, size_t size) {
    char *expected = check_format(format, size);
    CHECK_CONTAINS(report, expected);
    free(expected);
}

static void what_does_not_fit_gets_the_sizes(void) {
    cl_kernel kernel =
        build_kernel("kernel void k(local int *a, global int *b, global int *c) {}", 0);
    gpu_set_buffer(kernel, 1, gpu_buffer(&gpu, NULL, gpu.memory_bytes / 2));
    gpu_set_buffer(kernel, 2, gpu_buffer(&gpu, NULL, gpu.memory_bytes / 2));
    REQUIRE_CL(clSetKernelArg(kernel, 0, gpu.local_bytes + 1, NULL));
    check_sizes(report_of(kernel, one_item, CL_OUT_OF_RESOURCES),
                "kernel k needs %zu bytes of local memory", gpu.local_bytes + 1);
    REQUIRE_CL(clSetKernelArg(kernel, 0, SIZE_MAX, NULL));
    /* Only the callback hears of a second attempt. */
    CHECK_EQ(gpu_try_run(&gpu, kernel, one_item, NULL), CL_OUT_OF_RESOURCES);
    check_sizes(heard, "kernel k needs %zu bytes of local memory", SIZE_MAX);
    REQUIRE_CL(clSetKernelArg(kernel, 0, gpu.local_bytes, NULL));
    check_sizes(report_of(kernel, one_item, CL_MEM_OBJECT_ALLOCATION_FAILURE), "%zu for buffers",
                gpu.memory_bytes);

    kernel =
        build_kernel("kernel void k(uint i) { volatile char big[2100000]; big[i] = 1; }", NULL);
    gpu_set_uint(kernel, 0, 0);
    check_sizes(report_of(kernel, one_item, CL_OUT_OF_RESOURCES), "for stacks (%zu for each of",
                INFO(cl_ulong, clGetKernelWorkGroupInfo, kernel, NULL, CL_KERNEL_PRIVATE_MEM_SIZE));
}

int main(void) {
    gpu = gpu_open(NULL);
    gpu.context = CREATE(clCreateContext(NULL, 1, &gpu.device, hear, NULL, &created));
    gpu.queue = CREATE(clCreateCommandQueue(gpu.context, gpu.device, 0, &created));
    RUN(a_report_names_item_group_and_line);
    RUN(each_kind_has_its_name);
    RUN(a_line_of_a_header_is_quoted);
    RUN(a_long_line_is_cut_between_characters);
    RUN(output_comes_before_the_report);
    RUN(the_watchdog_stops_a_loop);
    RUN(what_does_not_fit_gets_the_sizes);
    return check_finish();
}

/* What an OpenCL program puts on the line, in simulated time. */
#include "heddle_hw.h"
#include "tests/support/gpu.h"
#include "tests/support/rng.h"
#include "tests/system/usb/emulator.h"

#include <stdlib.h>
#include <string.h>

enum { BULK_BYTES = 32768, ITEMS = 256, LAUNCH_BYTES = 160 };

static struct gpu gpu;
static cl_kernel add;
static uint32_t input[BULK_BYTES / 4], got[BULK_BYTES / 4];

static cl_mem buffer(cl_mem_flags flags, size_t size) {
    cl_int status;
    cl_mem memory = clCreateBuffer(gpu.context, flags, size, NULL, &status);
    REQUIRE_CL(status);
    return memory;
}

static void write_buffer(cl_mem memory, const void *bytes, size_t size) {
    REQUIRE_CL(clEnqueueWriteBuffer(gpu.queue, memory, true, 0, size, bytes, 0, NULL, NULL));
}

static void run_add(cl_mem sum, cl_mem term, size_t items) {
    gpu_set_buffer(add, 0, sum);
    gpu_set_buffer(add, 1, term);
    gpu_run(&gpu, add, (struct range){.global = {items}});
}

static void check_rate(const char *what, uint64_t microseconds) {
    double percent = 100 * BULK_BYTES / (HD_UART_FAST / 10.0 * 1e-6 * (double)microseconds);
    fprintf(stderr, "%s: %.1f kB/s, %.1f%% of the line rate\n", what,
            BULK_BYTES * 1e3 / (double)microseconds, percent);
    CHECK_THAT(percent >= 90 && percent < 100, "%s: %.1f%% of the line rate", what, percent);
}

/* A write's time includes the launch that shows it to have ended. */
static void bulk_transfers_fill_the_line(void) {
    cl_mem big = buffer(0, BULK_BYTES), zero = gpu_buffer(&gpu, NULL, 4);
    run_add(big, zero, 1);
    struct hd_emulator_counts before = board_counts();
    write_buffer(big, input, BULK_BYTES);
    run_add(big, zero, 1);
    check_rate("write", SINCE(before, time_us));
    before = board_counts();
    gpu_read(&gpu, big, got, BULK_BYTES);
    check_rate("read", SINCE(before, time_us));
    CHECK_ARRAY(got, input, COUNT_OF(input));
    clReleaseMemObject(big);
}

static void check_bare_launch(struct hd_emulator_counts before, uint64_t changed_bytes) {
    CHECK_EQ(SINCE(before, round_trips), 1);
    CHECK_EQ(SINCE(before, launches), 1);
    CHECK_THAT(SINCE(before, sent) <= LAUNCH_BYTES + changed_bytes, "sent %lu",
               SINCE(before, sent));
    CHECK_THAT(SINCE(before, received) <= 88, "received %lu", SINCE(before, received));
}

static void a_repeated_launch_is_one_round_trip(void) {
    enum { SIZE = 4 * ITEMS };
    uint32_t term_values[ITEMS];
    memcpy(term_values, input, SIZE);
    cl_mem sum = gpu_buffer(&gpu, NULL, SIZE), term = buffer(CL_MEM_READ_ONLY, SIZE);
    write_buffer(term, term_values, SIZE);
    run_add(sum, term, ITEMS);

    struct hd_emulator_counts before = board_counts();
    run_add(sum, term, ITEMS);
    fprintf(stderr, "repeated launch: %lu bytes sent, %lu received, %lu us\n", SINCE(before, sent),
            SINCE(before, received), SINCE(before, time_us));
    check_bare_launch(before, 0);

    /* Without a cache a stray store may have changed any word, so a write is always sent. */
    cl_ulong cache_bytes;
    REQUIRE_CL(clGetDeviceInfo(gpu.device, CL_DEVICE_GLOBAL_MEM_CACHE_SIZE, sizeof cache_bytes,
                               &cache_bytes, NULL));
    for (int changed = 0; changed <= 1; changed++) {
        before = board_counts();
        term_values[100] += changed;
        write_buffer(term, term_values, SIZE);
        run_add(sum, term, ITEMS);
        if (cache_bytes)
            check_bare_launch(before, changed ? 80 : 0);
        else
            CHECK(SINCE(before, sent) > SIZE);
    }

    gpu_read(&gpu, sum, got, SIZE);
    for (size_t i = 0; i < ITEMS; i++)
        CHECK_EQ(got[i], 4 * input[i] + (i == 100));
    before = board_counts();
    gpu_read(&gpu, sum, got, SIZE);
    CHECK_EQ(SINCE(before, received), 0);
}

static void fills_and_copies_stay_on_the_board(void) {
    enum { SIZE = 16384 };
    const uint32_t pattern[] = {1, 2, 3, 0x7e7d7e7d};
    cl_mem from = buffer(0, SIZE), to = buffer(0, SIZE), one = gpu_buffer(&gpu, pattern, 4);
    struct hd_emulator_counts before = board_counts();
    REQUIRE_CL(
        clEnqueueFillBuffer(gpu.queue, from, pattern, sizeof pattern, 0, SIZE, 0, NULL, NULL));
    run_add(from, one, 1);
    REQUIRE_CL(clEnqueueCopyBuffer(gpu.queue, from, to, 0, 0, SIZE, 0, NULL, NULL));
    REQUIRE_CL(clFinish(gpu.queue));
    CHECK_THAT(SINCE(before, sent) + SINCE(before, received) < SIZE / 10,
               "%lu bytes sent, %lu received", SINCE(before, sent), SINCE(before, received));
    gpu_read(&gpu, to, got, 16);
    CHECK_ARRAY(got, ((uint32_t[]){2, 2, 3, 0x7e7d7e7d}), 4);
    REQUIRE_CL(clEnqueueReadBuffer(gpu.queue, to, true, SIZE - 16, 16, got, 0, NULL, NULL));
    CHECK_ARRAY(got, pattern, 4);
}

int main(void) {
    gpu = gpu_open(NULL);
    add = gpu_kernel(gpu_build(&gpu,
                               "kernel void add(global uint *sum, global const uint *term) {\n"
                               "    sum[get_global_id(0)] += term[get_global_id(0)];\n"
                               "}",
                               NULL),
                     "add");
    rng_fill(&(struct rng){2}, input, sizeof input);
    RUN(bulk_transfers_fill_the_line);
    RUN(a_repeated_launch_is_one_round_trip);
    RUN(fills_and_copies_stay_on_the_board);
    return check_finish();
}

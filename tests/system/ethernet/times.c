/* times MEGABITS: the events of transfers follow the link that a board uses. */
#include "tests/support/gpu.h"
#include "tests/system/usb/emulator.h"

enum { BYTES = 1 << 15, SERIAL_BYTES = 1 << 11 };

static struct gpu gpu;
static cl_mem buffer;
static cl_kernel kernel;
static uint8_t bytes[BYTES];
static double wire_mb_s;

static double mb_s_of(cl_event event, size_t size) {
    uint64_t nanoseconds = gpu_event_ns(event);
    clReleaseEvent(event);
    return 1e3 * (double)size / (double)nanoseconds;
}

static double read_mb_s(size_t size) {
    cl_event event;
    REQUIRE_CL(clEnqueueReadBuffer(gpu.queue, buffer, CL_TRUE, 0, size, bytes, 0, NULL, &event));
    return mb_s_of(event, size);
}

/* Headers and gaps take 7% of the wire. */
static void check_near_the_wire(double rate) {
    CHECK_THAT(rate > 0.91 * wire_mb_s && rate < 0.93 * wire_mb_s, "%.2f MB/s", rate);
}

static void change_the_buffer(void) {
    gpu_run(&gpu, kernel, (struct range){.global = {1}});
}

static void a_write_before_the_first_kernel_has_the_wires_rate(void) {
    cl_event event;
    REQUIRE_CL(clEnqueueWriteBuffer(gpu.queue, buffer, CL_TRUE, 0, BYTES, bytes, 0, NULL, &event));
    check_near_the_wire(mb_s_of(event, BYTES));
}

static void a_read_after_it_has_that_rate(void) {
    change_the_buffer();
    check_near_the_wire(read_mb_s(BYTES));
}

static void a_read_that_falls_back_has_the_serial_lines_rate(void) {
    change_the_buffer();
    DISTURB(.pull_cable_at_frame = board_counts().frames_sent + 1);
    double rate = read_mb_s(SERIAL_BYTES);
    CHECK_THAT(rate > 0.27 && rate < 0.3, "%.2f MB/s", rate);
}

int main(int argc, char **argv) {
    board_counts(); /* Ends a test that is not under the emulator, before it finds a real board. */
    wire_mb_s = argc == 2 ? strtod(argv[1], NULL) / 8 : 0;
    gpu = gpu_open(NULL);
    buffer = gpu_buffer(&gpu, NULL, BYTES);
    kernel = gpu_kernel(gpu_build(&gpu, "kernel void k(global int *p) { ++*p; }", NULL), "k");
    gpu_set_buffer(kernel, 0, buffer);
    RUN(a_write_before_the_first_kernel_has_the_wires_rate);
    RUN(a_read_after_it_has_that_rate);
    RUN(a_read_that_falls_back_has_the_serial_lines_rate);
    return check_finish();
}

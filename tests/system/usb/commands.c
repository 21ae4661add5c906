/* Seeded writes, reads, fills, copies and launches, against a copy on the host. The kernel counts
 * its own runs. Arguments: how many commands, the most bytes in one, and `noise` to spoil one byte
 * in 1,000 on an emulated board's line, or `mishaps` for one Ethernet frame in 100. */
#include "tests/support/gpu.h"
#include "tests/support/rng.h"
#include "tests/system/usb/emulator.h"

#include <stdlib.h>
#include <string.h>

enum { BUFFERS = 3, READ_ONLY = 2, MAX_PATTERN = 128 };

static struct gpu gpu;
static cl_kernel mix;
static struct rng rng = {7};
static uint32_t buffer_bytes, launches;

static struct buffer {
    cl_mem memory;
    uint8_t *expected;
} buffers[BUFFERS];

struct span {
    struct buffer *buffer;
    uint32_t offset, size;
    uint8_t *expected;
};

static struct span place(struct buffer *buffer, uint32_t size, uint32_t unit) {
    uint32_t offset = rng_below(&rng, (buffer_bytes - size) / unit + 1) * unit;
    return (struct span){buffer, offset, size, buffer->expected + offset};
}

static struct span any_span(uint32_t unit) {
    uint32_t size = (1 + rng_below(&rng, buffer_bytes / unit)) * unit;
    return place(&buffers[rng_below(&rng, BUFFERS)], size, unit);
}

/* Some writes change nothing, or one byte. */
static void write_span(void) {
    struct span span = any_span(1);
    uint32_t kind = rng_below(&rng, 8);
    rng_fill(&rng, span.expected + (kind == 1 ? span.size / 2 : 0), kind < 2 ? kind : span.size);
    REQUIRE_CL(clEnqueueWriteBuffer(gpu.queue, span.buffer->memory, true, span.offset, span.size,
                                    span.expected, 0, NULL, NULL));
}

static void check_span(struct span span) {
    uint8_t *got = check_calloc(span.size, 1);
    REQUIRE_CL(clEnqueueReadBuffer(gpu.queue, span.buffer->memory, true, span.offset, span.size,
                                   got, 0, NULL, NULL));
    CHECK_ARRAY(got, span.expected, span.size);
    free(got);
}

static void read_span(void) {
    check_span(any_span(1));
}

static void fill_span(void) {
    uint8_t pattern[MAX_PATTERN] = {0};
    uint32_t unit = MAX_PATTERN >> rng_below(&rng, 8);
    struct span span = any_span(unit);
    rng_fill(&rng, pattern, unit);
    for (uint32_t i = 0; i < span.size; i++)
        span.expected[i] = pattern[i % unit];
    REQUIRE_CL(clEnqueueFillBuffer(gpu.queue, span.buffer->memory, pattern, unit, span.offset,
                                   span.size, 0, NULL, NULL));
}

static void copy_span(void) {
    uint32_t unit = rng_percent(&rng, 50) ? 4 : 1;
    struct span from = any_span(unit);
    size_t other = (size_t)(from.buffer - buffers + 1 + rng_below(&rng, BUFFERS - 1)) % BUFFERS;
    struct span to = place(&buffers[other], from.size, unit);
    memcpy(to.expected, from.expected, from.size);
    REQUIRE_CL(clEnqueueCopyBuffer(gpu.queue, from.buffer->memory, to.buffer->memory, from.offset,
                                   to.offset, from.size, 0, NULL, NULL));
}

static void launch(void) {
    enum { ITEMS = 16 };
    struct span to = place(&buffers[rng_below(&rng, READ_ONLY)], ITEMS, 1);
    for (uint32_t i = 0; i < ITEMS; i++)
        to.expected[i] += buffers[READ_ONLY].expected[to.offset + i] + 1;
    gpu_set_buffer(mix, 1, to.buffer->memory);
    gpu_run(&gpu, mix, (struct range){.global = {ITEMS}, .offset = {to.offset}});
    launches++;
}

int main(int argc, char **argv) {
    static void (*const commands[])(void) = {
        write_span, write_span, read_span, read_span, fill_span, copy_span, launch, launch, launch};
    REQUIRE(argc >= 3, "usage: commands COUNT BYTES [noise|mishaps]");
    long count = strtol(argv[1], NULL, 10);
    buffer_bytes = strtoul(argv[2], NULL, 10);
    bool lossy = argc > 3 && strcmp(argv[3], "mishaps") == 0, noisy = argc > 3 && !lossy;
    if (noisy)
        DISTURB(.bytes_per_error = 1000);
    gpu = gpu_open(NULL);
    mix = gpu_kernel(gpu_build(&gpu,
                               "kernel void mix_in(global uint *runs, global uchar *to,\n"
                               "                   global const uchar *from) {\n"
                               "    size_t i = get_global_id(0);\n"
                               "    to[i] += from[i] + 1;\n"
                               "    if (i == get_global_offset(0)) ++*runs;\n"
                               "}",
                               NULL),
                     "mix_in");
    for (size_t i = 0; i < BUFFERS; i++) {
        buffers[i].expected = check_calloc(buffer_bytes, 1);
        buffers[i].memory = clCreateBuffer(
            gpu.context, CL_MEM_COPY_HOST_PTR | (i == READ_ONLY ? CL_MEM_READ_ONLY : 0),
            buffer_bytes, buffers[i].expected, NULL);
    }
    cl_mem runs = gpu_buffer(&gpu, NULL, 4);
    gpu_set_buffer(mix, 0, runs);
    gpu_set_buffer(mix, 2, buffers[READ_ONLY].memory);

    check_case("commands_give_right_results");
    struct hd_emulator_counts before = {0};
    if (lossy) {
        /* The first launch takes the board. A mishap then would leave it on the serial line. */
        launch();
        DISTURB(.frames_per_mishap = 100);
        before = board_counts();
    }
    for (long i = 0; i < count; i++)
        commands[rng_below(&rng, COUNT_OF(commands))]();
    for (size_t i = 0; i < BUFFERS; i++)
        check_span(place(&buffers[i], buffer_bytes, 1));

    check_case("each_kernel_runs_once");
    uint32_t got;
    gpu_read(&gpu, runs, &got, 4);
    CHECK_EQ(got, launches);
    if (noisy && check_case("the_line_was_noisy_and_stayed_fast")) {
        struct hd_emulator_counts counts = board_counts();
        CHECK(counts.damaged * 2000 > counts.sent + counts.received);
        CHECK_EQ(counts.baud, 3000000);
    }
    if (lossy && check_case("the_network_was_lossy_and_stayed_in_use")) {
        uint64_t frames = SINCE(before, frames_sent) + SINCE(before, frames_received);
        CHECK(SINCE(before, mishaps) * 200 > frames && frames > (uint64_t)count);
        before = board_counts();
        launch();
        CHECK(SINCE(before, frames_received) > 0);
    }
    return check_finish();
}

/* Buffers keep their bytes through every command, eviction, and a move between two devices. */
#include "tests/support/rng.h"
#include "tests/unit/host/fixture.h"

enum { BUFFERS = 7, STEPS = 1500, ALIGNMENT = 128 };

static cl_command_queue queues[2];
static cl_kernel add;
static struct rng rng = {1};

/* A buffer, and what it must hold. */
static struct mirrored {
    cl_mem buffer;
    uint8_t *bytes;
    size_t size;
} pool[BUFFERS];

/* Together they are larger than the device, and no two have the same size. */
static void refill(struct mirrored *m) {
    if (m->buffer)
        REQUIRE_CL(clReleaseMemObject(m->buffer));
    free(m->bytes);
    m->size = 4096 + rng_below(&rng, gpu.memory_bytes / 3);
    m->bytes = check_calloc(m->size, 1);
    rng_fill(&rng, m->bytes, m->size);
    m->buffer = gpu_buffer(&gpu, m->bytes, m->size);
}

static void write_some(cl_command_queue queue, struct mirrored *m) {
    size_t size = 1 + rng_below(&rng, 300), offset = rng_below(&rng, m->size - size);
    rng_fill(&rng, m->bytes + offset, size);
    REQUIRE_CL(
        clEnqueueWriteBuffer(queue, m->buffer, 1, offset, size, m->bytes + offset, NO_EVENTS));
}

static void fill_some(cl_command_queue queue, struct mirrored *m) {
    uint8_t pattern[128];
    size_t unit = 1u << rng_below(&rng, 8), first = rng_below(&rng, m->size / unit);
    size_t count = rng_below(&rng, m->size / unit - first);
    rng_fill(&rng, pattern, unit);
    for (size_t i = first; i < first + count; i++)
        memcpy(m->bytes + i * unit, pattern, unit);
    REQUIRE_CL(clEnqueueFillBuffer(queue, m->buffer, pattern, unit, first * unit, count * unit,
                                   NO_EVENTS));
}

static struct mirrored *another(const struct mirrored *m) {
    return &pool[(m - pool + 1 + rng_below(&rng, BUFFERS - 1)) % BUFFERS];
}

static void copy_some(cl_command_queue queue, struct mirrored *m) {
    const struct mirrored *from = another(m);
    size_t size = 1 + rng_below(&rng, (m->size < from->size ? m->size : from->size) - 1);
    size_t source = rng_below(&rng, from->size - size), target = rng_below(&rng, m->size - size);
    memcpy(m->bytes + target, from->bytes + source, size);
    REQUIRE_CL(
        clEnqueueCopyBuffer(queue, from->buffer, m->buffer, source, target, size, NO_EVENTS));
}

static void copy_box(cl_command_queue queue, struct mirrored *m) {
    const struct mirrored *from = another(m);
    size_t region[] = {1 + rng_below(&rng, 9), 1 + rng_below(&rng, 4), 1 + rng_below(&rng, 3)};
    for (size_t z = 0; z < region[2]; z++)
        for (size_t y = 0; y < region[1]; y++)
            memcpy(m->bytes + 3 + (y + 2) * 13 + (z + 1) * 91,
                   from->bytes + 1 + y * 20 + (z + 2) * 100, region[0]);
    REQUIRE_CL(clEnqueueCopyBufferRect(queue, from->buffer, m->buffer, SIZES(1, 0, 2),
                                       SIZES(3, 2, 1), region, 20, 100, 13, 91, NO_EVENTS));
}

static void map_some(cl_command_queue queue, struct mirrored *m) {
    size_t size = 2 + rng_below(&rng, 300), offset = rng_below(&rng, m->size - size);
    uint8_t *mapped = CREATE(clEnqueueMapBuffer(
        queue, m->buffer, CL_TRUE, CL_MAP_READ | CL_MAP_WRITE, offset, size, NO_EVENTS, &created));
    CHECK_ARRAY(mapped, m->bytes + offset, size);
    m->bytes[offset + size / 2] = ++mapped[size / 2];
    REQUIRE_CL(clEnqueueUnmapMemObject(queue, m->buffer, mapped, NO_EVENTS));
}

static void run_on_part(cl_command_queue queue, struct mirrored *m) {
    enum { WORDS = 8 };
    cl_buffer_region region = {ALIGNMENT * rng_below(&rng, m->size / ALIGNMENT), 4 * WORDS};
    cl_mem part =
        CREATE(clCreateSubBuffer(m->buffer, 0, CL_BUFFER_CREATE_TYPE_REGION, &region, &created));
    enqueue_add(queue, add, part, WORDS, 0x1234567);
    REQUIRE_CL(clReleaseMemObject(part));
    for (size_t i = 0; i < WORDS; i++)
        ((uint32_t *)(m->bytes + region.origin))[i] += 0x1234567;
}

static void replace(cl_command_queue queue, struct mirrored *m) {
    (void)queue;
    refill(m);
}

static void random_commands_match_a_mirror(void) {
    static void (*const actions[])(cl_command_queue, struct mirrored *) = {
        write_some,  fill_some,   copy_some,   copy_box,    map_some,   replace,
        run_on_part, run_on_part, run_on_part, run_on_part, run_on_part};
    for (size_t i = 0; i < BUFFERS; i++)
        refill(&pool[i]);
    uint8_t *contents = check_calloc(gpu.memory_bytes, 1);
    for (int step = 0; step < STEPS; step++) {
        cl_command_queue queue = queues[rng_percent(&rng, 20)];
        actions[rng_below(&rng, COUNT_OF(actions))](queue, &pool[rng_below(&rng, BUFFERS)]);
        REQUIRE_CL(clFinish(queue));
        const struct mirrored *m = &pool[step % BUFFERS];
        gpu_read(&gpu, m->buffer, contents, m->size);
        CHECK_ARRAY(contents, m->bytes, m->size);
    }
    free(contents);
}

/* The small buffer ends up in the middle, with no room for the large one on either side. */
static void a_launch_that_fits_runs_however_memory_is_split(void) {
    cl_kernel sum =
        build_kernel("kernel void sum(global uint *a, global uint *b) { *a += *b; }", 0);
    size_t half = gpu.memory_bytes / 2, large_size = half + half / 4;
    cl_mem filler = gpu_buffer(&gpu, NULL, half), small = gpu_buffer(&gpu, NULL, 4);
    cl_mem large = gpu_buffer(&gpu, NULL, large_size);
    enqueue_add(gpu.queue, add, filler, 1, 3);
    enqueue_add(gpu.queue, add, small, 1, 4);
    gpu_set_buffer(sum, 0, large);
    gpu_set_buffer(sum, 1, small);
    gpu_run(&gpu, sum, (struct range){.global = {1}});
    CHECK_EQ(first_word(large), 4);
    CHECK_EQ(first_word(filler), 3);
}

static void host_memory_is_where_a_map_appears(void) {
    cl_uint words[64] = {[33] = 5};
    cl_mem buffer =
        CREATE(clCreateBuffer(gpu.context, CL_MEM_USE_HOST_PTR, sizeof words, words, &created));
    cl_mem part = CREATE(
        clCreateSubBuffer(buffer, 0, CL_BUFFER_CREATE_TYPE_REGION, SIZES(128, 16), &created));
    enqueue_add(gpu.queue, add, part, 4, 2);
    cl_uint *mapped = CREATE(
        clEnqueueMapBuffer(gpu.queue, part, CL_TRUE, CL_MAP_READ, 4, 4, NO_EVENTS, &created));
    CHECK(mapped == &words[33]);
    CHECK_EQ(words[33], 7);
    CHECK(INFO(void *, clGetMemObjectInfo, part, CL_MEM_HOST_PTR) == &words[32]);
    CHECK_EQ(INFO(cl_uint, clGetMemObjectInfo, part, CL_MEM_MAP_COUNT), 1);
    REQUIRE_CL(clEnqueueUnmapMemObject(gpu.queue, part, mapped, NO_EVENTS));
    CHECK_EQ(INFO(cl_uint, clGetMemObjectInfo, part, CL_MEM_MAP_COUNT), 0);
}

static void rectangles_move_between_host_and_buffer(void) {
    char text[] = "............";
    cl_mem buffer = gpu_buffer(&gpu, text, sizeof text);
    REQUIRE_CL(clEnqueueWriteBufferRect(gpu.queue, buffer, CL_TRUE, SIZES(0, 1), SIZES(1),
                                        SIZES(2, 2, 1), 4, 0, 3, 0, "-ab-cd", NO_EVENTS));
    /* Rows that interleave do not overlap. */
    REQUIRE_CL(clEnqueueCopyBufferRect(gpu.queue, buffer, buffer, SIZES(0, 1), SIZES(2, 0),
                                       SIZES(2, 2, 1), 4, 0, 4, 0, NO_EVENTS));
    gpu_read(&gpu, buffer, text, sizeof text);
    CHECK_TEXT(text, "..ababcdcd..");
    char column[4] = "";
    REQUIRE_CL(clEnqueueReadBufferRect(gpu.queue, buffer, CL_TRUE, SIZES(2), SIZES(0),
                                       SIZES(1, 3, 1), 4, 0, 0, 0, column, NO_EVENTS));
    CHECK_TEXT(column, "ac.");
}

static void open_two_devices(void) {
    gpu = gpu_open(NULL);
    cl_device_id devices[2];
    cl_uint count;
    REQUIRE_CL(clGetDeviceIDs(gpu.platform, CL_DEVICE_TYPE_GPU, 2, devices, &count));
    REQUIRE(count == 2, "HEDDLE_DEVICE must name two devices, the smaller first");
    gpu.context = CREATE(clCreateContext(NULL, 2, devices, NULL, NULL, &created));
    for (int i = 0; i < 2; i++)
        queues[i] = CREATE(
            clCreateCommandQueue(gpu.context, devices[i], CL_QUEUE_PROFILING_ENABLE, &created));
    gpu.queue = queues[0];
    cl_program program = source_program(add_source);
    REQUIRE_CL(clBuildProgram(program, 0, NULL, NULL, NULL, NULL));
    add = gpu_kernel(program, "add");
}

int main(void) {
    open_two_devices();
    RUN(a_launch_that_fits_runs_however_memory_is_split);
    RUN(random_commands_match_a_mirror);
    RUN(host_memory_is_where_a_map_appears);
    RUN(rectangles_move_between_host_and_buffer);
    return check_finish();
}

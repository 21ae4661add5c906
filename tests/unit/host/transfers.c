/* The time that transfers take, and the moment at which an unmap reads the host's memory. */
#include "tests/support/rng.h"
#include "tests/unit/host/fixture.h"

#include <sys/mman.h>

enum { BYTES = 1 << 15 };

static uint8_t bytes[BYTES];
static cl_event event;

#define TIMED 0, NULL, &event

static cl_ulong time_of(cl_int status) {
    REQUIRE_CL(status);
    REQUIRE_CL(clWaitForEvents(1, &event));
    return gpu_event_ns(event);
}

static void the_link_and_the_memory_set_the_time(void) {
    cl_command_queue queue = gpu.queue;
    cl_mem a = gpu_buffer(&gpu, NULL, BYTES), b = gpu_buffer(&gpu, NULL, BYTES);
    cl_ulong link = time_of(clEnqueueWriteBuffer(queue, a, 0, 0, BYTES, bytes, TIMED));
    /* docs/boards/usb.md measures 285 kB/s. */
    CHECK_THAT(llabs((long long)(BYTES * 1e9 / link) - 285000) < 2000, "%lu ns", link);
    CHECK_EQ(time_of(clEnqueueReadBuffer(queue, a, 0, 0, BYTES, bytes, TIMED)), link);
    CHECK_EQ(time_of(clEnqueueMigrateMemObjects(queue, 1, &a, 0, TIMED)), link);
    void *mapped = clEnqueueMapBuffer(queue, a, 0, CL_MAP_WRITE, 0, BYTES, TIMED, &created);
    CHECK_EQ(time_of(created), link);
    CHECK_EQ(time_of(clEnqueueUnmapMemObject(queue, a, mapped, TIMED)), link);
    CHECK_EQ(time_of(clEnqueueReadBufferRect(queue, a, 0, SIZES(0), SIZES(0), SIZES(8, 3, 1), 16, 0,
                                             0, 0, bytes, TIMED)),
             3 * time_of(clEnqueueReadBuffer(queue, a, 0, 0, 8, bytes, TIMED)));

    cl_ulong fill = time_of(clEnqueueFillBuffer(queue, a, bytes, 4, 0, BYTES, TIMED));
    cl_ulong copy = time_of(clEnqueueCopyBuffer(queue, a, b, 0, 0, BYTES, TIMED));
    /* It also reads, at 240 MB/s, to within the rounding of each time to whole cycles. */
    CHECK(llabs((long long)(copy - fill) - BYTES * 1000 / 240) < 1000 / gpu.clock_mhz);
    CHECK(copy < link / 50);

    cl_image_format format = {CL_RGBA, CL_UNORM_INT8};
    const size_t *region = SIZES(BYTES / 256, 64, 1);
    cl_mem image = CREATE(clCreateImage2D(gpu.context, 0, &format, region[0], 64, 0, 0, &created));
    CHECK_EQ(time_of(clEnqueueReadImage(queue, image, 0, SIZES(0), region, 0, 0, bytes, TIMED)),
             link);
    CHECK_EQ(time_of(clEnqueueFillImage(queue, image, bytes, SIZES(0), region, TIMED)), fill);
    CHECK_EQ(time_of(clEnqueueCopyImageToBuffer(queue, image, a, SIZES(0), region, 0, TIMED)),
             copy);
}

static void a_command_that_moves_nothing_still_takes_time(void) {
    cl_command_queue queue = gpu.queue;
    cl_mem a = gpu_buffer(&gpu, NULL, BYTES);
    cl_ulong least = time_of(clEnqueueReadBuffer(queue, a, 0, 0, 0, bytes, TIMED));
    CHECK(least > 0);
    CHECK_EQ(time_of(clEnqueueFillBuffer(queue, a, bytes, 4, 0, 0, TIMED)), least);
    CHECK_EQ(time_of(clEnqueueMigrateMemObjects(queue, 1, &a,
                                                CL_MIGRATE_MEM_OBJECT_CONTENT_UNDEFINED, TIMED)),
             least);
    clEnqueueMapBuffer(queue, a, 0, CL_MAP_WRITE_INVALIDATE_REGION, 0, BYTES, TIMED, &created);
    CHECK_EQ(time_of(created), least);
    void *mapped = CREATE(clEnqueueMapBuffer(queue, a, 1, CL_MAP_READ, 0, 4, NO_EVENTS, &created));
    CHECK_EQ(time_of(clEnqueueUnmapMemObject(queue, a, mapped, TIMED)), least);
}

static cl_mem buffer_in(cl_uint *host) {
    return CREATE(clCreateBuffer(gpu.context, CL_MEM_USE_HOST_PTR, 4, host, &created));
}

static void map_word(cl_mem buffer, cl_bool blocking) {
    CREATE(
        clEnqueueMapBuffer(gpu.queue, buffer, blocking, CL_MAP_WRITE, 0, 4, NO_EVENTS, &created));
}

static void memory_may_be_freed_right_after_an_unmap(void) {
    for (cl_uint waits = 0; waits < 2; waits++) {
        cl_uint *host = mmap(NULL, 4, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
        cl_mem buffer = buffer_in(host), result = gpu_buffer(&gpu, NULL, 4);
        map_word(buffer, CL_TRUE);
        *host = 31;
        cl_event gate = user_event();
        marker_after(gpu.queue, gate);
        REQUIRE_CL(clEnqueueReadBuffer(gpu.queue, result, CL_FALSE, 0, 4, bytes, NO_EVENTS));
        REQUIRE_CL(
            clEnqueueUnmapMemObject(gpu.queue, buffer, host, waits, waits ? &gate : NULL, NULL));
        REQUIRE_CL(clEnqueueCopyBuffer(gpu.queue, buffer, result, 0, 0, 4, NO_EVENTS));
        REQUIRE_CL(clReleaseMemObject(buffer));
        munmap(host, 4);
        REQUIRE_CL(clSetUserEventStatus(gate, CL_COMPLETE));
        CHECK_EQ(first_word(result), 31);
    }
}

static void an_unmap_sees_what_was_ordered_before_it(void) {
    static cl_uint host = 1;
    cl_mem buffer = buffer_in(&host), other = gpu_buffer(&gpu, &(cl_uint){3}, 4);
    REQUIRE_CL(clEnqueueFillBuffer(gpu.queue, buffer, &(cl_uint){2}, 4, 0, 4, NO_EVENTS));
    /* First the map itself is still to come, and then a read into the mapped memory. */
    for (cl_uint expected = 2; expected <= 3; expected++) {
        cl_event gate = user_event();
        if (expected == 3)
            map_word(buffer, CL_TRUE);
        marker_after(gpu.queue, gate);
        if (expected == 3)
            REQUIRE_CL(clEnqueueReadBuffer(gpu.queue, other, CL_FALSE, 0, 4, &host, NO_EVENTS));
        else
            map_word(buffer, CL_FALSE);
        REQUIRE_CL(clEnqueueUnmapMemObject(gpu.queue, buffer, &host, NO_EVENTS));
        REQUIRE_CL(clSetUserEventStatus(gate, CL_COMPLETE));
        CHECK_EQ(first_word(buffer), expected);
    }
    cl_event written = user_event();
    map_word(buffer, CL_TRUE);
    REQUIRE_CL(clEnqueueUnmapMemObject(gpu.queue, buffer, &host, 1, &written, NULL));
    host = 4;
    REQUIRE_CL(clSetUserEventStatus(written, CL_COMPLETE));
    CHECK_EQ(first_word(buffer), 4);
}

static void random_maps_overlap_as_a_mirror_says(void) {
    enum { SIZE = 4096, SLOTS = 200 };
    static struct {
        uint8_t *pointer;
        size_t offset, size;
    } maps[SLOTS];
    static bool mapped[SIZE];
    struct rng rng = {1};
    cl_mem buffer = gpu_buffer(&gpu, NULL, SIZE);
    cl_uint count = 0;
    for (int step = 0; step < 5000; step++) {
        size_t i = rng_below(&rng, SLOTS);
        if (maps[i].pointer) {
            CHECK_EQ(clEnqueueUnmapMemObject(gpu.queue, buffer, maps[i].pointer, NO_EVENTS), 0);
            memset(mapped + maps[i].offset, false, maps[i].size);
            count--;
        }
        size_t size = 1 + rng_below(&rng, 40), offset = rng_below(&rng, SIZE - size);
        maps[i].pointer = clEnqueueMapBuffer(gpu.queue, buffer, CL_FALSE, CL_MAP_WRITE, offset,
                                             size, NO_EVENTS, &created);
        CHECK_EQ(created, memchr(mapped + offset, true, size) ? CL_INVALID_OPERATION : CL_SUCCESS);
        if (maps[i].pointer) {
            memset(mapped + (maps[i].offset = offset), true, maps[i].size = size);
            count++;
        }
    }
    CHECK_EQ(INFO(cl_uint, clGetMemObjectInfo, buffer, CL_MEM_MAP_COUNT), count);
    REQUIRE_CL(clFinish(gpu.queue));
}

int main(void) {
    gpu = gpu_open(NULL);
    RUN(the_link_and_the_memory_set_the_time);
    RUN(a_command_that_moves_nothing_still_takes_time);
    RUN(memory_may_be_freed_right_after_an_unmap);
    RUN(an_unmap_sees_what_was_ordered_before_it);
    RUN(random_maps_overlap_as_a_mirror_says);
    return check_finish();
}

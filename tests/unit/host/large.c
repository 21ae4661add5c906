/* The configuration `large`: its profile, its far memory, and what that costs the host. */
#include "tests/unit/host/fixture.h"

#include <sys/resource.h>

#define DEVICE(type, name) INFO(type, clGetDeviceInfo, gpu.device, CL_DEVICE_##name)

enum { MIB = 1 << 20, WORDS_IN_A_SEGMENT = 8 * MIB };

static void it_meets_the_full_profiles_minimums(void) {
    char text[1024];
    REQUIRE_CL(clGetPlatformInfo(gpu.platform, CL_PLATFORM_PROFILE, sizeof text, text, NULL));
    CHECK_TEXT(text, "FULL_PROFILE");
    REQUIRE_CL(clGetDeviceInfo(gpu.device, CL_DEVICE_PROFILE, sizeof text, text, NULL));
    CHECK_TEXT(text, "FULL_PROFILE");
    CHECK_EQ(gpu.memory_bytes, 1024 * MIB);
    CHECK(DEVICE(cl_ulong, MAX_MEM_ALLOC_SIZE) >= gpu.memory_bytes / 4);
    CHECK(gpu.local_bytes >= 32 << 10);
    CHECK(DEVICE(cl_ulong, MAX_CONSTANT_BUFFER_SIZE) >= 64 << 10);
    CHECK(DEVICE(size_t, MAX_PARAMETER_SIZE) >= 1024);
    CHECK(DEVICE(size_t, IMAGE2D_MAX_HEIGHT) >= 16384);
    REQUIRE_CL(clGetDeviceInfo(gpu.device, CL_DEVICE_EXTENSIONS, sizeof text, text, NULL));
    CHECK_CONTAINS(text, "cl_khr_fp64");
    build_kernel("#if defined(__EMBEDDED_PROFILE__) || !defined(cl_khr_fp64)\n#error\n#endif\n"
                 "kernel void k(void) {}",
                 NULL);
}

static void every_segment_is_reached_and_untouched_pages_are_free(void) {
    enum { SEGMENTS = 15 };
    cl_kernel kernel = build_kernel("kernel void k(global uint *a, global uint *b) {"
                                    "    uint i = get_global_id(0), at = ((i + 1) << 23) - 1;"
                                    "    a[at] = i + 1, b[at] = i + 101; }",
                                    NULL);
    cl_mem buffers[2];
    for (cl_uint i = 0; i < 2; i++) {
        buffers[i] = CREATE(clCreateBuffer(gpu.context, 0, (size_t)480 * MIB, NULL, &created));
        gpu_set_buffer(kernel, i, buffers[i]);
    }
    gpu_run(&gpu, kernel, (struct range){.global = {SEGMENTS}});
    for (size_t which = 0; which < 2; which++) {
        for (size_t i = 0; i < SEGMENTS; i++) {
            uint32_t word = 0;
            REQUIRE_CL(clEnqueueReadBuffer(gpu.queue, buffers[which], CL_TRUE,
                                           4 * ((i + 1) * WORDS_IN_A_SEGMENT - 1), 4, &word,
                                           NO_EVENTS));
            CHECK_EQ(word, i + 1 + 100 * which);
        }
        clReleaseMemObject(buffers[which]);
    }
#ifndef __SANITIZE_THREAD__ /* Its calloc writes to every page. */
    struct rusage used;
    getrusage(RUSAGE_SELF, &used);
    CHECK_THAT(used.ru_maxrss < 400 << 10, "the process took %ld KiB", used.ru_maxrss);
#endif
}

/* The buffers lie end to end, and fill most of the segments. */
static void a_store_past_a_buffer_of_many_segments_is_a_fault(void) {
    cl_kernel kernel =
        build_kernel("kernel void k(global uint *a, global uint *b, global uint *c, uint which) {"
                     "    (which ? b : a)[(9 << 23) + 4096] = *c; }",
                     NULL);
    for (cl_uint i = 0; i < 3; i++)
        gpu_set_buffer(kernel, i,
                       CREATE(clCreateBuffer(gpu.context, 0, (size_t)288 * MIB, NULL, &created)));
    for (cl_uint which = 0; which < 2; which++) {
        gpu_set_uint(kernel, 3, which);
        struct capture capture = capture_begin(STDERR_FILENO);
        CHECK(gpu_try_run(&gpu, kernel, (struct range){.global = {1}}, NULL) != CL_SUCCESS);
        char *text = capture_end(capture);
        CHECK_CONTAINS(text, which ? "at byte 302006272 of `b`" : "at byte 302006272 of `a`");
        free(text);
    }
}

int main(void) {
    gpu = gpu_open(NULL);
    RUN(it_meets_the_full_profiles_minimums);
    RUN(every_segment_is_reached_and_untouched_pages_are_free);
    RUN(a_store_past_a_buffer_of_many_segments_is_a_fault);
    return check_finish();
}

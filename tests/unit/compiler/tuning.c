/* Kernels that the tuning passes rewrite give what they give unoptimised, for buffers that are
 * separate, the same or overlapping, and for sizes that are multiples of four or not. */
#include <stdlib.h>
#include <string.h>

#include "tests/support/capture.h"
#include "tests/support/gpu.h"
#include "tests/support/rng.h"

enum { BYTES = 8192, SHIFT = 128, ITEMS = 5 };
enum layout { SEPARATE, NEIGHBOURS, SAME, OVERLAPPING, LAYOUTS };

static struct gpu gpu;

static cl_mem part_of(cl_mem whole, size_t origin) {
    cl_int status;
    cl_mem part = clCreateSubBuffer(whole, 0, CL_BUFFER_CREATE_TYPE_REGION,
                                    &(cl_buffer_region){origin, BYTES}, &status);
    REQUIRE_CL(status);
    return part;
}

/* One work-item runs at a time, so that no layout makes a race. */
static void run(cl_kernel kernel, enum layout layout, int n, uint8_t memory[2 * BYTES]) {
    static const size_t origins[LAYOUTS] = {[NEIGHBOURS] = BYTES, [OVERLAPPING] = SHIFT};
    rng_fill(&(struct rng){n}, memory, 2 * (size_t)BYTES);
    cl_mem whole = gpu_buffer(&gpu, memory, 2 * (size_t)BYTES);
    cl_mem out = part_of(whole, origins[layout]);
    cl_mem in = layout == SEPARATE ? gpu_buffer(&gpu, memory + 1, BYTES) : part_of(whole, 0);
    gpu_set_buffer(kernel, 0, in);
    gpu_set_buffer(kernel, 1, out);
    gpu_set_uint(kernel, 2, n);
    for (size_t item = 0; item < ITEMS; item++)
        gpu_run(&gpu, kernel, (struct range){.global = {1, 1}, .offset = {item, item * 3 % ITEMS}});
    gpu_read(&gpu, whole, memory, 2 * (size_t)BYTES);
    clReleaseMemObject(in);
    clReleaseMemObject(out);
    clReleaseMemObject(whole);
}

static void compare(cl_kernel tuned, cl_kernel plain) {
    static const int sizes[] = {-3, 0, 1, 3, 4, 7, 8, 18, 36, 43};
    static uint8_t got[2 * BYTES], expected[2 * BYTES];
    for (enum layout layout = 0; layout < LAYOUTS; layout++)
        for (size_t i = 0; i < COUNT_OF(sizes); i++) {
            run(tuned, layout, sizes[i], got);
            run(plain, layout, sizes[i], expected);
            CHECK_THAT(memcmp(got, expected, sizeof got) == 0, "layout %d, n = %d", layout,
                       sizes[i]);
        }
}

int main(void) {
    gpu = gpu_open(NULL);
    char *source = read_text_file("tests/unit/compiler/lit/opencl/tuning.cl"), names[1024];
    cl_program tuned = gpu_build(&gpu, source, NULL);
    cl_program plain = gpu_build(&gpu, source, "-cl-opt-disable");
    REQUIRE_CL(clGetProgramInfo(tuned, CL_PROGRAM_KERNEL_NAMES, sizeof names, names, NULL));
    for (char *name = strtok(names, ";"); name; name = strtok(NULL, ";")) {
        cl_kernel kernels[] = {gpu_kernel(tuned, name), gpu_kernel(plain, name)};
        if (check_case("%s", name))
            compare(kernels[0], kernels[1]);
        clReleaseKernel(kernels[0]);
        clReleaseKernel(kernels[1]);
    }
    clReleaseProgram(tuned);
    clReleaseProgram(plain);
    free(source);
    gpu_close(&gpu);
    return check_finish();
}

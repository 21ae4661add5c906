/* Division and the square root round correctly with an FPU, for the operands that are hardest to
 * round. A kernel makes those and judges the results in integers. */
#include <stdlib.h>

#include "tests/support/gpu.h"

/* With significands as integers, a quotient is hard when a * 2^s = b * m + r for an odd m of 25
 * bits and a small r: m is then nearly the midpoint between two floats. The sequence's error is too
 * small to cross a midpoint that is further off than r = 8. */
static const char source[] =
    "__attribute__((always_inline))\n"
    "void try(global uint *wrong, uint b, float radicand, bool by_root) {\n"
    "    uint zeros = ctz(b), odd = b >> zeros;\n"
    "    uint inverse = odd;\n"
    "    for (int i = 0; i < 4; i++)\n"
    "        inverse *= 2 - odd * inverse;\n"
    "    for (int s = 24; s <= 25 && zeros <= 3; s++)\n"
    "        for (int r = -(8 >> zeros); r <= 8 >> zeros; r++) {\n"
    "            uint period = 1 << (s - zeros);\n"
    "            uint m = -r * inverse % period | 1 << 24;\n"
    "            for (; m & 1 && m < 1 << 25; m += period) {\n"
    "                uint a = ((ulong)b * m + 8) >> s;\n"
    "                float got = (by_root ? a / sqrt(radicand) : a / (float)b) * (1 << s);\n"
    "                long off = ((long)a << s) - (long)(int)got * b;\n"
    "                if (a < 1 << 24 && abs(off) > b)\n"
    "                    atomic_max(wrong, b);\n"
    "            }\n"
    "        }\n"
    "}\n"
    "kernel void quotients(global uint *wrong, uint step) {\n"
    "    try(wrong, 0xffffff - get_global_id(0) * step, 0, false);\n"
    "}\n"
    "kernel void quotients_by_roots(global uint *wrong, uint step) {\n"
    "    float radicand = as_float(as_uint(0x1p48f) - 1 - get_global_id(0) * step);\n"
    "    try(wrong, sqrt(radicand), radicand, true);\n"
    "}\n"
    "kernel void roots(global uint *wrong, uint step) {\n"
    "    uint bits = as_uint(0x1p46f) + get_global_id(0) * step;\n"
    "    int root = sqrt(as_float(bits));\n"
    "    long off = (long)as_float(bits) - (long)root * root;\n"
    "    if (off > root || off <= -root)\n"
    "        atomic_max(wrong, bits);\n"
    "}\n";

static void check_none_wrong(const struct gpu *gpu, cl_program program, const char *name,
                             size_t count, cl_uint step) {
    if (!check_case("%zu %s, in steps of %u", count, name, step))
        return;
    cl_uint wrong = 0;
    cl_kernel kernel = gpu_kernel(program, name);
    cl_mem buffer = gpu_buffer(gpu, &wrong, sizeof wrong);
    gpu_set_buffer(kernel, 0, buffer);
    REQUIRE_CL(clSetKernelArg(kernel, 1, sizeof step, &step));
    REQUIRE_CL(clEnqueueNDRangeKernel(gpu->queue, kernel, 1, NULL, &count, NULL, 0, NULL, NULL));
    gpu_read(gpu, buffer, &wrong, sizeof wrong);
    CHECK_THAT(!wrong, "the result is wrong for %#x", wrong);
    clReleaseMemObject(buffer);
    clReleaseKernel(kernel);
}

int main(void) {
    struct gpu gpu = gpu_open(NULL);
    cl_program program = gpu_build(&gpu, source, "-cl-std=CL3.0");
    /* The reciprocal has least room for divisors near 2, so all of those are always tried. */
    check_none_wrong(&gpu, program, "quotients", 1 << 13, 1);
    check_none_wrong(&gpu, program, "quotients_by_roots", 1 << 13, 1);
    cl_uint step = getenv("SAMPLE_FACTOR") ? 1 : 511;
    check_none_wrong(&gpu, program, "quotients", (1 << 23) / step, step);
    check_none_wrong(&gpu, program, "quotients_by_roots", (1 << 24) / step, step);
    check_none_wrong(&gpu, program, "roots", 1 << 24, 1);
    clReleaseProgram(program);
    return check_finish();
}

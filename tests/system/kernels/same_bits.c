/* Where OpenCL allows an error, devices must still make the same one: same_bits DEVICE DEVICE... */
#include "tests/support/gpu.h"
#include "tests/support/rng.h"
#include "tests/system/kernels/edge_floats.h"

#include <stdlib.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

static const char *const expressions[] = {
    "a * b + a",
    "a / b",
    "sqrt(a)",
    "rsqrt(a)",
    "fmin(a, b)",
    "floor(a)",
    "rint(a)",
    "exp(a)",
    "log(a)",
    "sin(a)",
    "(float)convert_long_sat(a)",
};

enum { EDGES = COUNT_OF(edge_floats), ITEMS = 64 };

struct results {
    uint32_t bits[COUNT_OF(expressions)][ITEMS];
};

static void compute(struct results *results) {
    uint32_t operands[2 * ITEMS];
    struct rng rng = {1};
    for (size_t i = 0; i < COUNT_OF(operands); i++) /* Either sign, from 1/16 to 16. */
        operands[i] = (rng_u32(&rng) & 0x83ffffff) + 0x3d800000;
    for (size_t i = 0; i < EDGES; i++) {
        operands[2 * i] = edge_floats[i];
        operands[2 * (i + EDGES / 2) + 1] = edge_floats[i];
    }
    struct gpu gpu = gpu_open(NULL);
    cl_mem in = gpu_buffer(&gpu, operands, sizeof operands);
    cl_mem out = gpu_buffer(&gpu, NULL, sizeof results->bits[0]);
    for (size_t i = 0; i < COUNT_OF(expressions); i++) {
        char *source = check_format("kernel void f(global float *out, global float2 *in) {\n"
                                    "    float a = in[get_global_id(0)].x;\n"
                                    "    float b = in[get_global_id(0)].y;\n"
                                    "    out[get_global_id(0)] = %s;\n"
                                    "}\n",
                                    expressions[i]);
        cl_program program = gpu_build(&gpu, source, NULL);
        cl_kernel kernel = gpu_kernel(program, "f");
        gpu_set_buffer(kernel, 0, out);
        gpu_set_buffer(kernel, 1, in);
        gpu_run(&gpu, kernel, (struct range){.global = {ITEMS}});
        gpu_read(&gpu, out, results->bits[i], sizeof results->bits[i]);
        REQUIRE_CL(clReleaseKernel(kernel));
        REQUIRE_CL(clReleaseProgram(program));
        free(source);
    }
    REQUIRE_CL(clReleaseMemObject(in));
    REQUIRE_CL(clReleaseMemObject(out));
    gpu_close(&gpu);
}

/* The driver reads HEDDLE_DEVICE once, so each device gets a process. */
static void compute_on(const char *device, struct results *shared) {
    pid_t child = fork();
    if (child == 0) {
        setenv("HEDDLE_DEVICE", device, 1);
        compute(shared);
        exit(EXIT_SUCCESS);
    }
    int status = 0;
    REQUIRE(child > 0 && waitpid(child, &status, 0) == child && status == 0,
            "the run on %s ended with status %#x", device, status);
}

int main(int argc, char **argv) {
    REQUIRE(argc >= 3, "usage: same_bits DEVICE DEVICE...");
    struct results *results = mmap(NULL, (size_t)argc * sizeof *results, PROT_READ | PROT_WRITE,
                                   MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    REQUIRE(results != MAP_FAILED, "no memory for the results");
    for (int device = 1; device < argc; device++)
        compute_on(argv[device], &results[device]);
    for (int device = 2; device < argc; device++)
        for (size_t i = 0; i < COUNT_OF(expressions); i++)
            if (check_case("%s on %s and %s", expressions[i], argv[1], argv[device]))
                CHECK_ARRAY(results[device].bits[i], results[1].bits[i], ITEMS);
    return check_finish();
}

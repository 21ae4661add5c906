/* Usage: probe KERNEL. Runs a kernel of probe.cl, and prints its output, results and cycles. */
#include <stdio.h>
#include <stdlib.h>

#include "tests/support/capture.h"
#include "tests/support/gpu.h"
#include "tests/support/rng.h"

enum { ITEMS = 16 };

int main(int argc, char **argv) {
    REQUIRE(argc == 2, "name one kernel of tests/system/boards/probe.cl");
    struct gpu gpu = gpu_open(NULL);
    char *source = read_text_file("tests/system/boards/probe.cl");
    cl_kernel kernel = gpu_kernel(gpu_build(&gpu, source, "-w"), argv[1]);
    free(source);

    uint32_t in[ITEMS + 2], out[2 * ITEMS];
    rng_fill(&(struct rng){1}, in, sizeof in);
    cl_mem results = gpu_buffer(&gpu, NULL, sizeof out);
    gpu_set_buffer(kernel, 0, results);
    gpu_set_buffer(kernel, 1, gpu_buffer(&gpu, in, sizeof in));
    uint64_t cycles = gpu_run(&gpu, kernel, (struct range){.global = {ITEMS}, .local = {ITEMS}});
    gpu_read(&gpu, results, out, sizeof out);
    for (size_t n = 0; n < COUNT_OF(out); n++)
        printf("%08x\n", out[n]);
    printf("%llu cycles\n", (unsigned long long)cycles);
    return 0;
}

#include "tests/deep/random/batch.h"

#include "tests/support/rng.h"

#include <stdio.h>
#include <stdlib.h>

enum { MAX_NARROW_SIZE = 16, LARGE_PERCENT = 4 };

struct batch batch_generate(uint32_t first, uint32_t last) {
    struct rng rng = {~(uint64_t)(first / BATCH_SIZE)};
    struct batch batch = {.first_seed = first};
    bool large = rng_percent(&rng, LARGE_PERCENT);
    batch.group_size[NARROW] = COUNTERS + rng_below(&rng, MAX_NARROW_SIZE - COUNTERS + 1);
    batch.group_size[WIDE] = MAX_GROUP_SIZE - rng_below(&rng, MAX_GROUP_SIZE - MAX_NARROW_SIZE);
    rng_fill(&rng, batch.input, sizeof batch.input);
    for (uint32_t seed = first; seed <= last && seed / BATCH_SIZE == first / BATCH_SIZE; seed++)
        batch.kernels[batch.count++] = generate_kernel(seed, large);
    return batch;
}

void batch_free(struct batch *batch) {
    for (uint32_t i = 0; i < batch->count; i++)
        free(batch->kernels[i]);
}

char *batch_source(const struct batch *batch, bool together) {
    char *text;
    size_t length;
    FILE *out = open_memstream(&text, &length);
    REQUIRE(out, "no memory for a program");
    fprintf(out, "#define KERNEL %s\n%s", together ? "static" : "kernel", kernel_prelude);
    for (uint32_t i = 0; i < batch->count; i++)
        fprintf(out, "\n%s", batch->kernels[i]);
    if (together) {
        fputs("\nkernel void together(global uint *out, global const uint *in,\n"
              "                     local ulong *scratch) {\n"
              "    switch (get_group_id(0)) {\n",
              out);
        for (uint32_t i = 0; i < batch->count; i++)
            fprintf(out, "    case %u: k%u(out + %u, in, scratch); break;\n", i,
                    batch->first_seed + i, i * OUTPUT_WORDS);
        fputs("    }\n}\n", out);
    }
    REQUIRE(fclose(out) == 0, "no memory for a program");
    return text;
}

static cl_int launch(const struct gpu *gpu, cl_kernel kernel, const struct batch *batch,
                     size_t groups, enum width width, uint32_t *output, uint64_t *cycles) {
    size_t output_bytes = groups * OUTPUT_WORDS * sizeof *output, size = batch->group_size[width];
    cl_mem out = gpu_buffer(gpu, NULL, output_bytes);
    cl_mem in = gpu_buffer(gpu, batch->input, sizeof batch->input);
    gpu_set_buffer(kernel, 0, out);
    gpu_set_buffer(kernel, 1, in);
    REQUIRE_CL(clSetKernelArg(kernel, 2, SCRATCH_BYTES, NULL));
    uint64_t used = 0;
    cl_int status =
        gpu_try_run(gpu, kernel, (struct range){.global = {groups * size}, .local = {size}}, &used);
    *cycles += used;
    gpu_read(gpu, out, output, output_bytes);
    REQUIRE_CL(clReleaseMemObject(in));
    REQUIRE_CL(clReleaseMemObject(out));
    REQUIRE_CL(clReleaseKernel(kernel));
    return status;
}

cl_int batch_run_one(const struct gpu *gpu, cl_program program, const struct batch *batch,
                     uint32_t index, enum width width, uint32_t *output, uint64_t *cycles) {
    char name[16];
    snprintf(name, sizeof name, "k%u", batch->first_seed + index);
    return launch(gpu, gpu_kernel(program, name), batch, 1, width, output, cycles);
}

cl_int batch_run_together(const struct gpu *gpu, cl_program program, const struct batch *batch,
                          enum width width, uint32_t *outputs, uint64_t *cycles) {
    return launch(gpu, gpu_kernel(program, "together"), batch, batch->count, width, outputs,
                  cycles);
}

/* Whatever shape the driver chooses, each work-item runs once, with the IDs that OpenCL promises.
 */
#include "tests/support/gpu.h"
#include "tests/support/rng.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_ITEMS = 1200, ROW = 17, MOST_BYTES = 96000, LAUNCHES = 60 };
enum { GLOBAL_ID, LOCAL_ID = 3, GROUP_ID = 6, LOCAL_SIZE = 9, RUNS = 12, SUM };

/* Each work-item has a row, which it sums. `steps` says which dimension's rows are neighbours. */
static const char source[] =
    "kernel void rows(global uint *rows, uint4 steps) {\n"
    "    uint row = 0, sum = 0;\n"
    "    for (int d = 0; d < 3; d++)\n"
    "        row += (get_global_id(d) - get_global_offset(d)) * steps[d];\n"
    "    for (uint i = 0; i < steps.w; i++)\n"
    "        sum += rows[row * 17 + 14 + i % 3] + i;\n"
    "    for (int d = 0; d < 3; d++) {\n"
    "        rows[row * 17 + d] = get_global_id(d);\n"
    "#if SEES_GROUP\n"
    "        rows[row * 17 + 3 + d] = get_local_id(d);\n"
    "        rows[row * 17 + 6 + d] = get_group_id(d);\n"
    "        rows[row * 17 + 9 + d] = get_local_size(d);\n"
    "#endif\n"
    "    }\n"
    "    EXTRA;\n"
    "    atomic_inc(&rows[row * 17 + 12]);\n"
    "    rows[row * 17 + 13] = sum;\n"
    "}\n";

static struct gpu gpu;

static struct range random_range(struct rng *rng) {
    struct range range = {0};
    size_t room = MOST_ITEMS, group_room = gpu.max_group_size;
    bool has_group = rng_percent(rng, 40), has_offset = rng_percent(rng, 20);
    for (uint32_t d = 0, dimensions = 1 + rng_below(rng, 3); d < dimensions; d++) {
        range.global[d] = 1 + rng_below(rng, d + 1 < dimensions && room > 30 ? 30 : room);
        room /= range.global[d];
        range.offset[d] = has_offset ? rng_below(rng, 100) : 0;
        size_t size = 1 + rng_below(rng, group_room);
        while (range.global[d] % size)
            size--;
        group_room /= size;
        range.local[d] = has_group ? size : 0;
    }
    return range;
}

/* The first row's group size is the one that all must see. */
static void expect_row(struct range range, const size_t at[3], bool sees_group,
                       const uint32_t *first, uint32_t *row) {
    for (int d = 0; d < 3; d++) {
        row[GLOBAL_ID + d] = range.offset[d] + at[d];
        uint32_t size = range.local[d] ? range.local[d] : first[LOCAL_SIZE + d];
        if (sees_group && size)
            row[LOCAL_ID + d] = at[d] % size, row[GROUP_ID + d] = at[d] / size,
                           row[LOCAL_SIZE + d] = size;
    }
    row[RUNS] = 1;
}

static void launch_at_random(cl_kernel kernel, bool sees_group, struct rng *rng) {
    static uint32_t got[2 * MOST_ITEMS][ROW], expected[2 * MOST_ITEMS][ROW];
    struct range range = random_range(rng);
    size_t sizes[3], items = 1;
    cl_uint4 steps = {.w = rng_below(rng, 12)};
    for (uint32_t i = 0, first = rng_below(rng, 3); i < 3; i++) {
        uint32_t d = (first + i) % 3;
        steps.s[d] = items;
        items *= sizes[d] = range.global[d] ? range.global[d] : 1;
    }
    /* Lanes outside the range would write the second half. */
    size_t bytes = 2 * items * sizeof *got > MOST_BYTES ? MOST_BYTES : 2 * items * sizeof *got;
    cl_mem rows = gpu_buffer(&gpu, NULL, bytes);
    gpu_set_buffer(kernel, 0, rows);
    REQUIRE_CL(clSetKernelArg(kernel, 1, sizeof steps, &steps));
    gpu_run(&gpu, kernel, range);
    gpu_read(&gpu, rows, got, bytes);
    REQUIRE_CL(clReleaseMemObject(rows));

    memset(expected, 0, bytes);
    for (size_t i = 0; i < items; i++) {
        size_t at[3] = {i % sizes[0], i / sizes[0] % sizes[1], i / sizes[0] / sizes[1]};
        uint32_t *row = expected[at[0] * steps.x + at[1] * steps.y + at[2] * steps.z];
        expect_row(range, at, sees_group, got[0], row);
        row[SUM] = steps.w * (steps.w - 1) / 2;
    }
    CHECK_ARRAY((uint32_t *)got, (uint32_t *)expected, bytes / sizeof(uint32_t));
}

static void try_kernel(const char *name, bool sees_group, const char *extra, int launches) {
    if (!check_case("%s", name))
        return;
    char *text =
        check_format("#define SEES_GROUP %d\n#define EXTRA %s\n%s", sees_group, extra, source);
    cl_program program = gpu_build(&gpu, text, NULL);
    cl_kernel kernel = gpu_kernel(program, "rows");
    struct rng rng = {strlen(name)};
    for (int i = 0; i < launches; i++)
        launch_at_random(kernel, sees_group, &rng);
    REQUIRE_CL(clReleaseKernel(kernel));
    REQUIRE_CL(clReleaseProgram(program));
    free(text);
}

int main(int argc, char **argv) {
    int launches = argc > 1 ? (int)strtol(argv[1], NULL, 10) : LAUNCHES;
    gpu = gpu_open(NULL);
    try_kernel("a_kernel_with_global_ids_alone", false, "", launches);
    try_kernel("a_kernel_that_works_out_a_global_id", false,
               "rows[row * 17 + 1] = (get_group_id(1) * get_local_size(1) + get_local_id(1)) ^ 1;"
               "atomic_xor(&rows[row * 17 + 1], 1);"
               "atomic_add(&rows[row * 17 + 1], get_global_offset(1))",
               launches);
    try_kernel("a_kernel_that_sees_its_group", true, "", launches);
    try_kernel("a_kernel_with_a_barrier", true, "barrier(CLK_GLOBAL_MEM_FENCE)", launches);
    try_kernel("a_kernel_too_long_for_a_branch_from_its_guard", false,
               "if (steps.w == 99) { _Pragma(\"unroll\") for (int i = 0; i < 750; i++) "
               "sum = sum * sum + (sum >> 3) ^ i; }",
               launches);
    gpu_close(&gpu);
    return check_finish();
}

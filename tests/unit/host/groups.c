/* Ranges that their groups do not divide, and what the host sees of sub-groups. */
#include "tests/unit/host/fixture.h"

enum { FACTS = 8 };

static const char *const describer =
    "kernel void k(global uint *out) {"
    "    uint items = work_group_reduce_add(1);"
    "    out += 24 * get_global_linear_id();"
    "    for (int d = 0; d < 3; d++)"
    "        vstore8((uint8)(get_global_id(d), get_group_id(d) * get_local_size(d) + "
    "get_local_id(d),"
    "                        get_group_id(d), get_local_size(d), get_enqueued_local_size(d),"
    "                        get_num_groups(d), get_work_dim(), items), d, out); }";

static void check_range(cl_kernel kernel, struct range range) {
    size_t items = range.global[0] * range.global[1] * range.global[2];
    uint32_t(*got)[3][FACTS] = check_calloc(items, sizeof *got);
    cl_mem buffer = gpu_buffer(&gpu, NULL, items * sizeof *got);
    gpu_set_buffer(kernel, 0, buffer);
    gpu_run(&gpu, kernel, range);
    gpu_read(&gpu, buffer, got, items * sizeof *got);
    for (size_t item = 0; item < items; item++) {
        uint32_t id[3], size[3];
        for (size_t d = 0, rest = item; d < 3; rest /= range.global[d++]) {
            id[d] = rest % range.global[d];
            size_t left = range.global[d] - id[d] / range.local[d] * range.local[d];
            size[d] = left < range.local[d] ? left : range.local[d];
        }
        for (size_t d = 0; d < 3; d++) {
            uint32_t local = range.local[d], group = id[d] / local;
            uint32_t expected[FACTS] = {range.offset[d] + id[d],
                                        group * size[d] + id[d] % local,
                                        group,
                                        size[d],
                                        local,
                                        (range.global[d] + local - 1) / local,
                                        3,
                                        size[0] * size[1] * size[2]};
            CHECK_ARRAY(got[item][d], expected, FACTS);
        }
    }
    free(got);
}

static void the_last_groups_are_short(void) {
    cl_kernel kernel = build_kernel(describer, "-cl-std=CL2.0");
    check_range(kernel, (struct range){{11, 5, 3}, {4, 2, 2}, {7, 0, 100}});
    check_range(kernel, (struct range){.global = {3, 4, 1}, .local = {8, 2, 1}});
    check_range(kernel, (struct range){.global = {8, 2, 2}, .local = {4, 2, 1}});
}

static void only_where_the_program_allows_it(void) {
    const char *const options[] = {"", "-cl-std=CL3.0 -cl-uniform-work-group-size"};
    for (size_t i = 0; i < COUNT_OF(options); i++)
        CHECK_EQ(gpu_try_run(&gpu, build_kernel("kernel void k(void) {}", options[i]),
                             (struct range){.global = {7}, .local = {2}}, NULL),
                 CL_INVALID_WORK_GROUP_SIZE);
}

static void check_fault(const char *source, struct range range, const char *first,
                        const char *second) {
    cl_kernel kernel = build_kernel(source, "-cl-std=CL3.0");
    struct capture capture = capture_begin(STDERR_FILENO);
    CHECK(gpu_try_run(&gpu, kernel, range, NULL) != CL_SUCCESS);
    char *text = capture_end(capture);
    CHECK_CONTAINS(text, first);
    CHECK_CONTAINS(text, second);
    free(text);
}

static void a_fault_names_the_work_item_of_a_short_group(void) {
    check_fault("kernel void k(void) { if (get_global_id(0) == 14) __builtin_trap(); }",
                (struct range){{11}, {4}, {5}}, "trap", "work-item (14,0,0), group (2,0,0)");
}

static size_t ask(cl_kernel kernel, cl_kernel_sub_group_info name, size_t input) {
    size_t answer = SIZE_MAX;
    REQUIRE_CL(clGetKernelSubGroupInfo(kernel, NULL, name, sizeof input, &input, sizeof answer,
                                       &answer, NULL));
    return answer;
}

static void the_largest_groups_have_the_sub_groups_that_were_promised(void) {
    cl_kernel kernel =
        build_kernel("kernel void k(global uint2 *out) {"
                     "    uint id = get_global_id(0);"
                     "    out[id] = (uint2)(sub_group_reduce_add(id), get_num_sub_groups()); }",
                     "-cl-std=CL2.0");
    size_t most = gpu.max_group_size, items = 2 * most - 1,
           lanes = ask(kernel, CL_KERNEL_MAX_SUB_GROUP_SIZE_FOR_NDRANGE, most);
    CHECK_EQ(ask(kernel, CL_KERNEL_SUB_GROUP_COUNT_FOR_NDRANGE, most - 1), most / lanes);
    CHECK_EQ(ask(kernel, CL_KERNEL_LOCAL_SIZE_FOR_SUB_GROUP_COUNT, most / lanes), most);
    CHECK_EQ(ask(kernel, CL_KERNEL_LOCAL_SIZE_FOR_SUB_GROUP_COUNT, most / lanes + 1), 0);
    uint32_t got[1024][2], expected[1024][2] = {0};
    for (size_t id = 0; id < items; id++) {
        for (size_t other = id - id % lanes; other < id - id % lanes + lanes && other < items;
             other++)
            expected[id][0] += other;
        expected[id][1] = most / lanes;
    }
    cl_mem buffer = gpu_buffer(&gpu, NULL, sizeof got);
    gpu_set_buffer(kernel, 0, buffer);
    gpu_run(&gpu, kernel, (struct range){.global = {items}, .local = {most}});
    gpu_read(&gpu, buffer, got, sizeof got);
    CHECK_ARRAY((uint32_t *)got, (uint32_t *)expected, 2 * items);
}

static void a_reduction_that_some_lanes_miss_is_a_fault(void) {
    check_fault("kernel void k(void) { if (get_global_id(0) == 1) return;\n"
                "printf(\"%d\", sub_group_reduce_add(1)); }",
                (struct range){.global = {2}, .local = {2}}, "not all work-items of the sub-group",
                "<source>:2:");
}

int main(void) {
    gpu = gpu_open(NULL);
    RUN(the_last_groups_are_short);
    RUN(only_where_the_program_allows_it);
    RUN(a_fault_names_the_work_item_of_a_short_group);
    RUN(the_largest_groups_have_the_sub_groups_that_were_promised);
    RUN(a_reduction_that_some_lanes_miss_is_a_fault);
    return check_finish();
}

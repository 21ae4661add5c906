/* The queries give the manual's limits, those hold exactly, and a refusal says why, once. */
#include "tests/unit/host/fixture.h"

#define DEVICE(type, name) INFO(type, clGetDeviceInfo, gpu.device, CL_DEVICE_##name)

/* Makes a call three times, which must print one message that has the formatted text. */
#define CHECK_SAYS(call, code, ...)                                                                \
    do {                                                                                           \
        struct capture capture_ = capture_begin(STDERR_FILENO);                                    \
        for (int attempt = 0; attempt < 3; attempt++)                                              \
            CHECK_EQ(call, code);                                                                  \
        check_one_message(capture_end(capture_), #code, check_format(__VA_ARGS__));                \
    } while (0)

static void check_one_message(char *said, const char *code, char *part) {
    CHECK_CONTAINS(said, code);
    CHECK_CONTAINS(said, part);
    CHECK_THAT(*said && !strstr(said + 1, "heddle:"), "said `%s`", said);
    free(said);
    free(part);
}

static cl_int create_buffer(size_t size) {
    clCreateBuffer(gpu.context, 0, size, NULL, &created);
    return created;
}

static cl_int create_image(size_t width, size_t height) {
    cl_image_format format = {CL_RGBA, CL_FLOAT};
    clCreateImage2D(gpu.context, 0, &format, width, height, 0, NULL, &created);
    return created;
}

static cl_int launch(cl_kernel kernel, const size_t *global, const size_t *local) {
    return clEnqueueNDRangeKernel(gpu.queue, kernel, 2, NULL, global, local, NO_EVENTS);
}

static void queries_match_the_manual(void) {
    bool large = strstr(gpu.name, "ulx3s");
    CHECK_EQ(DEVICE(size_t, MAX_WORK_GROUP_SIZE), large ? 512 : 16);
    CHECK_EQ(DEVICE(cl_ulong, LOCAL_MEM_SIZE), large ? 32 << 10 : 4 << 10);
    CHECK_EQ(DEVICE(cl_ulong, GLOBAL_MEM_SIZE), large ? 32 << 20 : 128 << 10);
    CHECK_EQ(DEVICE(cl_ulong, MAX_MEM_ALLOC_SIZE), large ? 24 << 20 : 96 << 10);
    CHECK_EQ(DEVICE(size_t, IMAGE2D_MAX_WIDTH), large ? 16384 : 0);
    CHECK_EQ(DEVICE(size_t, IMAGE3D_MAX_DEPTH), large ? 2048 : 0);
    CHECK_EQ(DEVICE(size_t, IMAGE_MAX_ARRAY_SIZE), large ? 2048 : 0);
    CHECK_EQ(DEVICE(cl_uint, MEM_BASE_ADDR_ALIGN), 8 * 128);
}

static void division_and_roots_round_correctly_as_claimed(void) {
    CHECK(DEVICE(cl_ulong, SINGLE_FP_CONFIG) & CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT);
    enum { COUNT = 512 };
    float got[COUNT][2], expected[COUNT][2];
    for (int i = 0; i < COUNT; i++) {
        got[i][0] = 1.1f + (float)i * 0.37f, got[i][1] = 3.3f + (float)i * 7.1f;
        expected[i][0] = got[i][0] / got[i][1], expected[i][1] = __builtin_sqrtf(got[i][1]);
    }
    cl_kernel kernel = build_kernel("kernel void k(global float2 *p) { p += get_global_id(0);"
                                    "    *p = (float2)(p->x / p->y, sqrt(p->y)); }",
                                    "-cl-fp32-correctly-rounded-divide-sqrt");
    cl_mem buffer = gpu_buffer(&gpu, got, sizeof got);
    gpu_set_buffer(kernel, 0, buffer);
    gpu_run(&gpu, kernel, (struct range){.global = {COUNT}});
    gpu_read(&gpu, buffer, got, sizeof got);
    CHECK_ARRAY((float *)got, (float *)expected, 2 * COUNT);
}

static void objects_that_are_too_large(void) {
    size_t most = DEVICE(cl_ulong, MAX_MEM_ALLOC_SIZE);
    CHECK_EQ(create_buffer(most), CL_SUCCESS);
    CHECK_SAYS(create_buffer(most + 9 - attempt), CL_INVALID_BUFFER_SIZE,
               "has %zu bytes, and %s takes at most %zu (CL_DEVICE_MAX_MEM_ALLOC_SIZE); work on "
               "the data in smaller pieces, or use HEDDLE_DEVICE=model:large",
               most + 9, strstr(gpu.name, "ulx3s") ? "ulx3s" : "icebreaker", most);
    if (!DEVICE(cl_bool, IMAGE_SUPPORT)) {
        CHECK_SAYS(create_image(1, 1), CL_INVALID_OPERATION, "has no images");
        return;
    }
    CHECK_EQ(create_image(16384, 1), CL_SUCCESS);
    CHECK_SAYS(create_image(16385, 2), CL_INVALID_IMAGE_SIZE,
               "16385 x 2 x 1 pixels, and one of its type has at most 16384 x 16384 x 1");
    CHECK_SAYS(create_image(2048, 1024), CL_MEM_OBJECT_ALLOCATION_FAILURE, "33554432 bytes");
}

static void launches_that_are_too_large(void) {
    size_t most = gpu.max_group_size;
    cl_kernel wide = build_kernel("kernel void wide(void) {}", NULL);
    cl_kernel square = build_kernel("kernel void wide(void) { /* Another of that name */ }", NULL);
    cl_kernel fixed = build_kernel(
        "kernel __attribute__((reqd_work_group_size(32, 32, 1))) void fixed(void) {}", NULL);
    cl_kernel roomy = build_kernel("kernel void roomy(local int *a) {}", NULL);
    CHECK_EQ(launch(wide, SIZES(most, 1), SIZES(most, 1)), CL_SUCCESS);
    CHECK_SAYS(launch(wide, SIZES(most + 1, 1), SIZES(most + 1, 1)), CL_INVALID_WORK_ITEM_SIZE,
               "kernel wide has %zu work-items", most + 1);
    CHECK_SAYS(launch(square, SIZES(most, 2), SIZES(most, 2)), CL_INVALID_WORK_GROUP_SIZE,
               "runs at most %zu; pass a smaller local size", most);
    if (most >= 32)
        CHECK_SAYS(launch(fixed, SIZES(32, 32), NULL), CL_INVALID_WORK_GROUP_SIZE,
                   "lower its reqd_work_group_size");
    CHECK_SAYS(launch(wide, SIZES(1, 1ul << 32), NULL), CL_INVALID_GLOBAL_WORK_SIZE,
               "4294967296 work-items");
    REQUIRE_CL(clSetKernelArg(roomy, 0, gpu.local_bytes + 4, NULL));
    CHECK_SAYS(launch(roomy, SIZES(1, 1), NULL), CL_OUT_OF_RESOURCES, "%zu bytes of local memory",
               (size_t)gpu.local_bytes + 4);
    REQUIRE_CL(clFinish(gpu.queue));
}

/* The kernel keeps 48 values in registers, so on ulx3s it has half the warps as it is built. */
static void every_kernel_takes_the_largest_group(void) {
    enum { VALUES = 48, ROUNDS = 3 };
    cl_kernel kernel = build_kernel(
        "#define EACH _Pragma(\"unroll\") for (int i = 0; i < 48; i++)\n"
        "kernel void k(global uint *out, local uint *all, uint rounds) {"
        "    uint id = get_local_id(1) * get_local_size(0) + get_local_id(0), v[48], sum = 0;"
        "    EACH v[i] = id + i;"
        "    while (rounds--) EACH v[i] += v[(i + 1) % 48] * v[(i + 7) % 48];"
        "    EACH sum ^= v[i];"
        "    all[id] = sum; barrier(CLK_LOCAL_MEM_FENCE);"
        "    out[id] = all[get_local_size(0) * get_local_size(1) - 1 - id]; }",
        NULL);
    size_t most = gpu.max_group_size;
    CHECK_EQ(INFO(size_t, clGetKernelWorkGroupInfo, kernel, gpu.device, CL_KERNEL_WORK_GROUP_SIZE),
             most);
    uint32_t got[512], expected[512] = {0};
    for (uint32_t id = 0; id < most; id++) {
        uint32_t v[VALUES];
        for (uint32_t i = 0; i < VALUES; i++)
            v[i] = id + i;
        for (int i = 0; i < ROUNDS * VALUES; i++)
            v[i % VALUES] += v[(i + 1) % VALUES] * v[(i + 7) % VALUES];
        for (int i = 0; i < VALUES; i++)
            expected[most - 1 - id] ^= v[i];
    }
    REQUIRE_CL(clSetKernelArg(kernel, 1, 4 * most, NULL));
    gpu_set_uint(kernel, 2, ROUNDS);
    const size_t sides[][2] = {{most, 1}, {4, most / 4}, {1, most}};
    for (size_t i = 0; i < COUNT_OF(sides); i++) {
        size_t x = sides[i][0], y = sides[i][1];
        cl_mem buffer = gpu_buffer(&gpu, NULL, sizeof got);
        gpu_set_buffer(kernel, 0, buffer);
        gpu_run(&gpu, kernel, (struct range){.global = {x, y}, .local = {x, y}});
        gpu_read(&gpu, buffer, got, sizeof got);
        CHECK_ARRAY(got, expected, most);
    }
}

static void a_binarys_kernel_has_no_attributes(void) {
    cl_program program =
        gpu_build(&gpu, "kernel __attribute__((vec_type_hint(int))) void k(void) {}", NULL);
    size_t size = INFO(size_t, clGetProgramInfo, program, CL_PROGRAM_BINARY_SIZES);
    const unsigned char *bytes = check_calloc(size, 1);
    REQUIRE_CL(clGetProgramInfo(program, CL_PROGRAM_BINARIES, sizeof bytes, &bytes, NULL));
    cl_program loaded = CREATE(
        clCreateProgramWithBinary(gpu.context, 1, &gpu.device, &size, &bytes, NULL, &created));
    char text[64];
    REQUIRE_CL(clGetKernelInfo(gpu_kernel(program, "k"), CL_KERNEL_ATTRIBUTES, 64, text, NULL));
    CHECK_TEXT(text, "vec_type_hint(int)");
    REQUIRE_CL(clGetKernelInfo(gpu_kernel(loaded, "k"), CL_KERNEL_ATTRIBUTES, 64, text, NULL));
    CHECK_TEXT(text, "");
    free((void *)bytes);
}

static void what_is_wrong_on_every_device_stays_quiet(void) {
    cl_kernel kernel = build_kernel("kernel void k(void) {}", NULL);
    struct capture capture = capture_begin(STDERR_FILENO);
    CHECK_EQ(create_buffer(0), CL_INVALID_BUFFER_SIZE);
    CHECK_EQ(launch(kernel, SIZES(7, 1), SIZES(2, 1)), CL_INVALID_WORK_GROUP_SIZE);
    if (DEVICE(cl_bool, IMAGE_SUPPORT))
        CHECK_EQ(create_image(0, 1), CL_INVALID_IMAGE_SIZE);
    char *text = capture_end(capture);
    CHECK_TEXT(text, "");
    free(text);
}

int main(void) {
    gpu = gpu_open(NULL);
    RUN(queries_match_the_manual);
    RUN(division_and_roots_round_correctly_as_claimed);
    RUN(every_kernel_takes_the_largest_group);
    RUN(a_binarys_kernel_has_no_attributes);
    RUN(objects_that_are_too_large);
    RUN(launches_that_are_too_large);
    RUN(what_is_wrong_on_every_device_stays_quiet);
    return check_finish();
}

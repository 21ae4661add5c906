/* Images of every type, as the host and as kernels see them. */
#include "tests/unit/host/fixture.h"

enum { WIDTH = 5, PIXELS = WIDTH * 3 * 2 };

static const cl_image_format uint_format = {CL_R, CL_UNSIGNED_INT32};

static const struct shape {
    const char *type_name, *coordinate;
    cl_mem_object_type type;
    size_t region[3];
} shapes[] = {
    {"image1d_t", "x", CL_MEM_OBJECT_IMAGE1D, {WIDTH, 1, 1}},
    {"image1d_buffer_t", "x", CL_MEM_OBJECT_IMAGE1D_BUFFER, {WIDTH, 1, 1}},
    {"image1d_array_t", "(int2)(x, y)", CL_MEM_OBJECT_IMAGE1D_ARRAY, {WIDTH, 3, 1}},
    {"image2d_t", "(int2)(x, y)", CL_MEM_OBJECT_IMAGE2D, {WIDTH, 3, 1}},
    {"image2d_array_t", "(int4)(x, y, z, 0)", CL_MEM_OBJECT_IMAGE2D_ARRAY, {WIDTH, 3, 2}},
    {"image3d_t", "(int4)(x, y, z, 0)", CL_MEM_OBJECT_IMAGE3D, {WIDTH, 3, 2}},
};

static cl_mem create(const struct shape *shape, cl_image_format format) {
    const size_t *size = shape->region;
    cl_image_desc desc = {shape->type, size[0], size[1], size[2],
                          .image_array_size =
                              size[shape->type == CL_MEM_OBJECT_IMAGE1D_ARRAY ? 1 : 2]};
    if (shape->type == CL_MEM_OBJECT_IMAGE1D_BUFFER)
        desc.buffer = gpu_buffer(&gpu, NULL, sizeof(cl_float4) * WIDTH);
    return CREATE(clCreateImage(gpu.context, 0, &format, &desc, NULL, &created));
}

/* Host to image, kernel to a second image, a fill of the last pixel, a copy, and out by a buffer.
 */
static void pixels_make_the_round(const struct shape *shape) {
    const size_t *region = shape->region, count = region[0] * region[1] * region[2];
    char *source =
        check_format("kernel void k(read_only %s in, write_only %s out) {\n"
                     "    int x = get_global_id(0), y = get_global_id(1), z = "
                     "get_global_id(2);\n"
                     "    write_imageui(out, %s, read_imageui(in, %s) + x + 10 * y + 100 * z);\n"
                     "}",
                     shape->type_name, shape->type_name, shape->coordinate, shape->coordinate);
    cl_kernel kernel = build_kernel(source, NULL);
    free(source);
    cl_uint pixels[PIXELS], expected[PIXELS];
    for (size_t i = 0; i < count; i++) {
        pixels[i] = 1000 * i;
        expected[i] = pixels[i] + i % WIDTH + i / WIDTH % 3 * 10 + i / WIDTH / 3 * 100;
    }
    expected[count - 1] = 77;

    cl_mem in = create(shape, uint_format), out = create(shape, uint_format);
    cl_mem buffer = gpu_buffer(&gpu, NULL, sizeof pixels);
    REQUIRE_CL(clEnqueueWriteImage(gpu.queue, in, 1, SIZES(0), region, 0, 0, pixels, NO_EVENTS));
    gpu_set_buffer(kernel, 0, in);
    gpu_set_buffer(kernel, 1, out);
    gpu_run(&gpu, kernel, (struct range){.global = {region[0], region[1], region[2]}});
    REQUIRE_CL(clEnqueueFillImage(gpu.queue, out, (cl_uint[4]){77},
                                  SIZES(region[0] - 1, region[1] - 1, region[2] - 1),
                                  SIZES(1, 1, 1), NO_EVENTS));
    REQUIRE_CL(clEnqueueCopyImage(gpu.queue, out, in, SIZES(0), SIZES(0), region, NO_EVENTS));
    REQUIRE_CL(clEnqueueCopyImageToBuffer(gpu.queue, in, buffer, SIZES(0), region, 0, NO_EVENTS));
    gpu_read(&gpu, buffer, pixels, sizeof pixels);
    CHECK_ARRAY(pixels, expected, count);
}

static void fills_convert_the_colour(void) {
    static const struct {
        cl_image_format format;
        union {
            cl_float real[4];
            cl_int integer[4];
        } colour;
        uint64_t pixel;
    } fills[] = {
        {{CL_RGBA, CL_UNORM_INT8}, {.real = {0.5f, 2, -1, 0.2f}}, 0x3300ff80},
        {{CL_BGRA, CL_UNORM_INT8}, {.real = {1, 0.2f, 0, 0.5f}}, 0x80ff3300},
        {{CL_RG, CL_SNORM_INT16}, {.real = {-1, 0.5f}}, 0x40008001},
        {{CL_RG, CL_HALF_FLOAT}, {.real = {1, -2.5f}}, 0xc1003c00},
        {{CL_RGBA, CL_SIGNED_INT8}, {.integer = {-300, 300, -1, 5}}, 0x05ff7f80},
        {{CL_R, CL_UNSIGNED_INT16}, {.integer = {70000}}, 0xffff},
        {{CL_RG, CL_FLOAT}, {.real = {1, -2}}, 0xc00000003f800000},
    };
    for (size_t i = 0; i < COUNT_OF(fills); i++) {
        cl_mem image = create(&shapes[0], fills[i].format);
        uint64_t pixel = 0;
        REQUIRE_CL(clEnqueueFillImage(gpu.queue, image, &fills[i].colour, SIZES(1), SIZES(3, 1, 1),
                                      NO_EVENTS));
        REQUIRE_CL(clEnqueueReadImage(gpu.queue, image, CL_TRUE, SIZES(3), SIZES(1, 1, 1), 0, 0,
                                      &pixel, NO_EVENTS));
        CHECK_EQ(pixel, fills[i].pixel);
    }
}

static void samplers_and_pitches_reach_the_kernel(void) {
    cl_float rows[2][4] = {{1, 3, -1, -1}, {5, 7, -1, -1}}, got;
    cl_mem image =
        CREATE(clCreateImage2D(gpu.context, CL_MEM_USE_HOST_PTR, &(cl_image_format){CL_R, CL_FLOAT},
                               2, 2, sizeof rows[0], rows, &created));
    cl_kernel kernel = build_kernel("kernel void k(image2d_t in, sampler_t s, global float *out) {"
                                    "    *out = read_imagef(in, s, (float2)(1.0f, 1.25f)).x; }",
                                    NULL);
    static const struct {
        cl_bool normalized;
        cl_addressing_mode addressing;
        cl_filter_mode filter;
        cl_float value;
    } reads[] = {
        {CL_FALSE, CL_ADDRESS_NONE, CL_FILTER_NEAREST, 7},
        {CL_FALSE, CL_ADDRESS_CLAMP_TO_EDGE, CL_FILTER_LINEAR, 5},
        {CL_TRUE, CL_ADDRESS_CLAMP, CL_FILTER_NEAREST, 0},
        {CL_TRUE, CL_ADDRESS_REPEAT, CL_FILTER_NEAREST, 1},
        {CL_TRUE, CL_ADDRESS_MIRRORED_REPEAT, CL_FILTER_NEAREST, 7},
    };
    cl_mem out = gpu_buffer(&gpu, NULL, sizeof got);
    gpu_set_buffer(kernel, 0, image);
    gpu_set_buffer(kernel, 2, out);
    for (size_t i = 0; i < COUNT_OF(reads); i++) {
        cl_sampler sampler = CREATE(clCreateSampler(
            gpu.context, reads[i].normalized, reads[i].addressing, reads[i].filter, &created));
        REQUIRE_CL(clSetKernelArg(kernel, 1, sizeof sampler, &sampler));
        gpu_run(&gpu, kernel, (struct range){.global = {1}});
        gpu_read(&gpu, out, &got, sizeof got);
        CHECK_THAT(got == reads[i].value, "read %zu gave %g", i, got);
    }
    size_t pitch;
    void *mapped = CREATE(clEnqueueMapImage(gpu.queue, image, CL_TRUE, CL_MAP_READ, SIZES(1, 1),
                                            SIZES(1, 1, 1), &pitch, NULL, NO_EVENTS, &created));
    CHECK(mapped == &rows[1][1]);
    CHECK_EQ(pitch, sizeof rows[0]);
}

static void wrong_images_are_refused(void) {
    cl_context context = gpu.context;
    CHECK_REFUSED(
        clCreateImage2D(context, 0, &(cl_image_format){CL_RGB, CL_FLOAT}, 1, 1, 0, NULL, &created),
        CL_INVALID_IMAGE_FORMAT_DESCRIPTOR);
    CHECK_REFUSED(
        clCreateImage2D(context, 0, &(cl_image_format){CL_A, CL_FLOAT}, 1, 1, 0, NULL, &created),
        CL_IMAGE_FORMAT_NOT_SUPPORTED);
    CHECK_REFUSED(clCreateImage2D(context, 0, &uint_format, 16385, 1, 0, NULL, &created),
                  CL_INVALID_IMAGE_SIZE);
    CHECK_REFUSED(clCreateImage2D(context, 0, &uint_format, 8192, 8192, 0, NULL, &created),
                  CL_MEM_OBJECT_ALLOCATION_FAILURE);
    cl_mem line = create(&shapes[0], uint_format);
    cl_uint pixel;
    CHECK_EQ(clEnqueueReadImage(gpu.queue, line, 1, SIZES(0, 1), SIZES(1, 1, 1), 0, 0, &pixel,
                                NO_EVENTS),
             CL_INVALID_VALUE);
    cl_kernel kernel = build_kernel("kernel void k(image2d_t in) {}", NULL);
    CHECK_EQ(clSetKernelArg(kernel, 0, sizeof line, &line), CL_INVALID_MEM_OBJECT);
}

int main(void) {
    gpu = gpu_open(NULL);
    for (size_t i = 0; i < COUNT_OF(shapes); i++)
        if (check_case("pixels_make_the_round_%s", shapes[i].type_name))
            pixels_make_the_round(&shapes[i]);
    RUN(fills_convert_the_colour);
    RUN(samplers_and_pitches_reach_the_kernel);
    RUN(wrong_images_are_refused);
    return check_finish();
}

/* Sampling and pixel formats, against the formulas of the OpenCL specification. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "tests/support/gpu.h"
#include "tests/support/rng.h"

enum {
    POINTS = 256,
    CHANNELS = 4,
    WIDTH = 5,
    HEIGHT = 3,
    DEPTH = 4,
    PIXELS = WIDTH * HEIGHT * DEPTH
};

static const char source[] =
    "#define SAMPLE(type, part) kernel void type(read_only type##_t image, sampler_t sampler, \\\n"
    "    global float4 *data) { data += get_global_id(0); \\\n"
    "    *data = read_imagef(image, sampler, (*data).part); }\n"
    "SAMPLE(image1d, x) SAMPLE(image1d_array, xy) SAMPLE(image2d, xy)\n"
    "SAMPLE(image2d_array, xyzw) SAMPLE(image3d, xyzw)\n"
    "#define FORMAT(suffix, type) \\\n"
    "    kernel void put_##suffix(write_only image1d_t image, global float4 *data) { \\\n"
    "        write_image##suffix(image, 1, convert_##type(*data)); } \\\n"
    "    kernel void get_##suffix(read_only image1d_t image, global float4 *data) { \\\n"
    "        *data = convert_float4(read_image##suffix(image, 1)); }\n"
    "FORMAT(f, float4) FORMAT(i, int4) FORMAT(ui, uint4)\n";

static struct gpu gpu;
static cl_program program;

static const struct shape {
    const char *kernel;
    cl_mem_object_type type;
    /* The axis after the `dimensions` is the layer. */
    int dimensions, size[3];
} shapes[] = {
    {"image1d", CL_MEM_OBJECT_IMAGE1D, 1, {WIDTH, 1, 1}},
    {"image1d_array", CL_MEM_OBJECT_IMAGE1D_ARRAY, 1, {WIDTH, DEPTH, 1}},
    {"image2d", CL_MEM_OBJECT_IMAGE2D, 2, {WIDTH, HEIGHT, 1}},
    {"image2d_array", CL_MEM_OBJECT_IMAGE2D_ARRAY, 2, {WIDTH, HEIGHT, DEPTH}},
    {"image3d", CL_MEM_OBJECT_IMAGE3D, 3, {WIDTH, HEIGHT, DEPTH}},
};

struct sampling {
    cl_addressing_mode mode;
    bool normalized, linear;
};

static cl_mem make_image(const struct shape *shape, cl_image_format format, void *pixels) {
    cl_image_desc description = {.image_type = shape->type,
                                 .image_width = WIDTH,
                                 .image_height = HEIGHT,
                                 .image_depth = DEPTH,
                                 .image_array_size = DEPTH};
    cl_int status;
    cl_mem image = clCreateImage(gpu.context, CL_MEM_READ_WRITE | CL_MEM_COPY_HOST_PTR, &format,
                                 &description, pixels, &status);
    REQUIRE_CL(status);
    return image;
}

/* The kernel takes the image first and the data last. */
static void run(const char *name, cl_mem image, cl_sampler sampler, float (*data)[CHANNELS],
                size_t count) {
    cl_kernel kernel = gpu_kernel(program, name);
    cl_mem buffer = gpu_buffer(&gpu, data, count * sizeof *data);
    gpu_set_buffer(kernel, 0, image);
    if (sampler)
        REQUIRE_CL(clSetKernelArg(kernel, 1, sizeof sampler, &sampler));
    gpu_set_buffer(kernel, sampler ? 2 : 1, buffer);
    gpu_run(&gpu, kernel, (struct range){.global = {count}});
    gpu_read(&gpu, buffer, data, count * sizeof *data);
    clReleaseMemObject(buffer);
    clReleaseKernel(kernel);
}

/* Any number of images away. Returns -1 for the border. */
static int address(int index, int size, cl_addressing_mode mode) {
    int folded = (index % (2 * size) + 2 * size) % (2 * size);
    if (mode == CL_ADDRESS_REPEAT)
        return folded % size;
    if (mode == CL_ADDRESS_MIRRORED_REPEAT)
        return folded < size ? folded : 2 * size - 1 - folded;
    if (index >= 0 && index < size)
        return index;
    return mode == CL_ADDRESS_CLAMP ? -1 : index < 0 ? 0 : size - 1;
}

/* The images have two channels, so alpha is 1 on the border too. */
static double sample(const struct shape *shape, struct sampling how, float pixels[][2],
                     const float point[], int channel) {
    double sum = 0;
    for (int corner = 0; corner < 8 && channel < 2; corner++) {
        double weight = 1;
        int pixel = 0;
        for (int axis = 2; axis >= 0; axis--) {
            int size = shape->size[axis], far = corner >> axis & 1;
            bool is_layer = axis >= shape->dimensions;
            double at = is_layer ? rintf(point[axis])
                                 : point[axis] * (how.normalized ? size : 1.0) - 0.5 * how.linear;
            double fraction = how.linear ? at - floor(at) : 0;
            int index =
                address((int)floor(at) + far, size, is_layer ? CL_ADDRESS_CLAMP_TO_EDGE : how.mode);
            weight *= index < 0 ? 0 : far ? fraction : 1 - fraction;
            pixel = pixel * size + abs(index) % size;
        }
        sum += weight * pixels[pixel][channel];
    }
    return channel == 3 ? 1 : sum;
}

static void check_sampling(const struct shape *shape, struct sampling how) {
    struct rng rng = {how.mode};
    float pixels[PIXELS][2], points[POINTS][CHANNELS], got[POINTS][CHANNELS];
    for (int i = 0; i < PIXELS * 2; i++)
        pixels[i / 2][i % 2] = (float)rng_below(&rng, 1000);
    /* Odd multiples of 1/128 are never on the edge of a pixel. */
    for (int i = 0; i < POINTS * CHANNELS; i++)
        points[i / CHANNELS][i % CHANNELS] = (float)(2 * rng_below(&rng, 512) + 1) / 128 - 2;
    memcpy(got, points, sizeof got);

    const cl_sampler_properties properties[] = {CL_SAMPLER_NORMALIZED_COORDS,
                                                how.normalized,
                                                CL_SAMPLER_ADDRESSING_MODE,
                                                how.mode,
                                                CL_SAMPLER_FILTER_MODE,
                                                how.linear ? CL_FILTER_LINEAR : CL_FILTER_NEAREST,
                                                0};
    cl_sampler sampler = clCreateSamplerWithProperties(gpu.context, properties, NULL);
    cl_mem image = make_image(shape, (cl_image_format){CL_RG, CL_FLOAT}, pixels);
    run(shape->kernel, image, sampler, got, POINTS);
    for (int i = 0; i < POINTS * CHANNELS; i++) {
        const float *point = points[i / CHANNELS];
        double expected = sample(shape, how, pixels, point, i % CHANNELS);
        float value = got[i / CHANNELS][i % CHANNELS];
        CHECK_THAT(fabs(value - expected) < 1e-3, "channel %d at (%g, %g, %g) is %g, expected %g",
                   i % CHANNELS, point[0], point[1], point[2], value, expected);
    }
    clReleaseMemObject(image);
    clReleaseSampler(sampler);
}

static const struct format {
    cl_channel_type type;
    const char *suffix;
    size_t bytes;
    float written[CHANNELS];
    int32_t stored[CHANNELS];
    float read[CHANNELS];
} formats[] = {
    {CL_UNORM_INT8, "f", 1, {0.2F, 2, -1, 0.5F}, {51, 255, 0, 128}, {0.2F, 1, 0, 128 / 255.0F}},
    {CL_UNORM_INT16, "f", 2, {0.2F, 2, NAN, 1}, {13107, 65535, 0, 65535}, {0.2F, 1, 0, 1}},
    {CL_SNORM_INT8, "f", 1, {-2, -1, 3, 0.5F}, {-128, -127, 127, 64}, {-1, -1, 1, 64 / 127.0F}},
    {CL_SNORM_INT16, "f", 2, {-2, -1, 3, 0}, {-32768, -32767, 32767, 0}, {-1, -1, 1, 0}},
    {CL_HALF_FLOAT,
     "f",
     2,
     {1, -2049, 0x1p-24F, 0},
     {0x3c00, 0xe800, 1, 0},
     {1, -2048, 0x1p-24F, 0}},
    {CL_FLOAT, "f", 4, {1, 2, 0, 0.5F}, {0x3f800000, 0x40000000, 0, 0x3f000000}, {1, 2, 0, 0.5F}},
    {CL_SIGNED_INT8, "i", 1, {-300, 300, -5, 6}, {-128, 127, -5, 6}, {-128, 127, -5, 6}},
    {CL_SIGNED_INT16, "i", 2, {-1e5F, 300, -5, 6}, {-32768, 300, -5, 6}, {-32768, 300, -5, 6}},
    {CL_SIGNED_INT32, "i", 4, {-1e5F, 300, -5, 6}, {-100000, 300, -5, 6}, {-1e5F, 300, -5, 6}},
    {CL_UNSIGNED_INT8, "ui", 1, {300, 200, 5, 6}, {255, 200, 5, 6}, {255, 200, 5, 6}},
    {CL_UNSIGNED_INT16, "ui", 2, {1e5F, 4e4F, 5, 6}, {65535, 40000, 5, 6}, {65535, 4e4F, 5, 6}},
    {CL_UNSIGNED_INT32, "ui", 4, {1e5F, 4e4F, 5, 6}, {100000, 40000, 5, 6}, {1e5F, 4e4F, 5, 6}},
};

static void check_format_of(const struct format *format, cl_channel_order order, size_t channels) {
    uint8_t bytes[WIDTH * CHANNELS * 4] = {0}, expected[sizeof bytes] = {0};
    cl_mem image = make_image(&shapes[0], (cl_image_format){order, format->type}, bytes);
    float data[1][CHANNELS];
    memcpy(data, format->written, sizeof data);
    for (int turn = 0; turn < 2; turn++) {
        char *name = check_format("%s_%s", turn ? "get" : "put", format->suffix);
        run(name, image, NULL, data, 1);
        free(name);
    }
    REQUIRE_CL(clEnqueueReadImage(gpu.queue, image, CL_TRUE, (size_t[3]){0},
                                  (size_t[]){WIDTH, 1, 1}, 0, 0, bytes, 0, NULL, NULL));
    for (size_t i = 0; i < CHANNELS; i++) {
        size_t place = order == CL_BGRA && i < 3 ? 2 - i : i;
        if (i < channels)
            memcpy(&expected[(channels + place) * format->bytes], &format->stored[i],
                   format->bytes);
        float read = i < channels ? format->read[i] : (float)(i == 3);
        CHECK_THAT(fabsf(data[0][i] - read) <= fabsf(read) * 0x1p-23F,
                   "channel %zu of %zu is %a, expected %a", i, channels, data[0][i], read);
    }
    CHECK_ARRAY(bytes, expected, sizeof bytes);
    clReleaseMemObject(image);
}

int main(void) {
    gpu = gpu_open(NULL);
    program = gpu_build(&gpu, source, "");
    for (const struct shape *shape = shapes; shape < shapes + COUNT_OF(shapes); shape++)
        for (cl_uint mode = CL_ADDRESS_CLAMP_TO_EDGE; mode <= CL_ADDRESS_MIRRORED_REPEAT; mode++) {
            if (!check_case("%s with addressing mode %#x", shape->kernel, mode))
                continue;
            for (int bits = mode >= CL_ADDRESS_REPEAT ? 2 : 0; bits < 4; bits++)
                check_sampling(shape, (struct sampling){mode, bits & 2, bits & 1});
        }
    for (const struct format *format = formats; format < formats + COUNT_OF(formats); format++) {
        if (!check_case("channel type %#x", format->type))
            continue;
        check_format_of(format, CL_R, 1);
        check_format_of(format, CL_RG, 2);
        check_format_of(format, CL_RGBA, 4);
        if (format->type == CL_UNORM_INT8)
            check_format_of(format, CL_BGRA, 4);
    }
    clReleaseProgram(program);
    gpu_close(&gpu);
    return check_finish();
}

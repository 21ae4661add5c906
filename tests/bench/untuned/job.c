#include "tests/bench/untuned/job.h"
#include "tests/support/capture.h"

#include <stdlib.h>

/* Of an array's largest float. It allows for OpenCL's error bounds, and for long sums. */
#define TOLERANCE 1e-4F

void *array_of(struct job *job, enum contents contents, size_t bytes) {
    REQUIRE(job->argument_count < MAX_ARGUMENTS, "too many arguments");
    struct argument *argument = &job->arguments[job->argument_count++];
    *argument = (struct argument){contents, check_calloc(bytes, 1), .bytes = bytes};
    return argument->data;
}

float *float_zeros(struct job *job, size_t count) {
    return array_of(job, FLOATS, count * sizeof(float));
}

float *floats_between(struct job *job, size_t count, float low, float high) {
    float *values = float_zeros(job, count);
    for (size_t i = 0; i < count; i++)
        values[i] = low + (high - low) * (float)(rng_u32(&job->rng) >> 8) * 0x1p-24F;
    return values;
}

void *random_bytes(struct job *job, size_t count) {
    void *bytes = array_of(job, EXACT, count);
    rng_fill(&job->rng, bytes, count);
    return bytes;
}

uint8_t *rgba_image(struct job *job, size_t width, size_t height) {
    struct argument *argument = &job->arguments[job->argument_count];
    uint8_t *pixels = random_bytes(job, 4 * width * height);
    argument->contents = LEVELS, argument->width = width, argument->height = height;
    return pixels;
}

int *pass_int(struct job *job, int value) {
    int *place = array_of(job, VALUE, sizeof value);
    *place = value;
    return place;
}

float pass_float(struct job *job, float value) {
    return *(float *)array_of(job, VALUE, sizeof value) = value;
}

void pass_local(struct job *job, size_t bytes) {
    array_of(job, LOCAL, bytes);
}

static cl_mem upload(const struct gpu *gpu, const struct argument *argument) {
    if (!argument->width)
        return gpu_buffer(gpu, argument->data, argument->bytes);
    cl_image_desc shape = {.image_type = CL_MEM_OBJECT_IMAGE2D,
                           .image_width = argument->width,
                           .image_height = argument->height};
    cl_int status;
    cl_mem image =
        clCreateImage(gpu->context, CL_MEM_READ_WRITE | CL_MEM_COPY_HOST_PTR,
                      &(cl_image_format){CL_RGBA, CL_UNORM_INT8}, &shape, argument->data, &status);
    REQUIRE_CL(status);
    return image;
}

void launch(struct job *job, struct range range) {
    for (cl_uint n = 0; n < job->argument_count; n++) {
        struct argument *argument = &job->arguments[n];
        if (argument->contents == VALUE || argument->contents == LOCAL) {
            REQUIRE_CL(clSetKernelArg(job->kernel, n, argument->bytes,
                                      argument->contents == VALUE ? argument->data : NULL));
        } else if (!argument->memory) {
            argument->memory = upload(job->gpu, argument);
            gpu_set_buffer(job->kernel, n, argument->memory);
        }
    }
    double start = processor_seconds();
    job->cycles += gpu_run(job->gpu, job->kernel, range);
    job->host_seconds += processor_seconds() - start;
}

static bool are_levels_close(const uint8_t *got, const uint8_t *expected, size_t count) {
    size_t i = 0;
    while (i + 1 < count && abs(got[i] - expected[i]) <= 1)
        i++;
    return CHECK_THAT(abs(got[i] - expected[i]) <= 1, "byte %zu is %d, not %d", i, got[i],
                      expected[i]);
}

static bool matches_device(const struct gpu *gpu, const struct argument *argument) {
    uint8_t *got = check_calloc(argument->bytes, 1);
    if (argument->width)
        REQUIRE_CL(clEnqueueReadImage(gpu->queue, argument->memory, CL_TRUE, (size_t[3]){0},
                                      (size_t[]){argument->width, argument->height, 1}, 0, 0, got,
                                      0, NULL, NULL));
    else
        gpu_read(gpu, argument->memory, got, argument->bytes);
    bool matches;
    if (argument->contents == FLOATS)
        matches = is_close((void *)got, argument->data, argument->bytes / sizeof(float), TOLERANCE);
    else if (argument->contents == LEVELS)
        matches = are_levels_close(got, argument->data, argument->bytes);
    else
        matches = CHECK_ARRAY(got, argument->data, argument->bytes);
    free(got);
    return matches;
}

struct measurement run_untuned(const struct gpu *gpu, const struct untuned *untuned) {
    char *path = check_format("tests/bench/untuned/kernels/%s.cl", untuned->name);
    char *source = read_text_file(path);
    cl_program program = gpu_build(gpu, source, NULL);
    free(source);
    free(path);

    struct job job = {.gpu = gpu, .kernel = gpu_kernel(program, untuned->name), .rng = {1}};
    untuned->host(&job);
    struct measurement measurement = {
        .cycles = job.cycles, .host_seconds = job.host_seconds, .correct = CHECK(job.cycles > 0)};
    for (struct argument *each = job.arguments; each < job.arguments + job.argument_count; each++) {
        if (each->memory) {
            measurement.correct &= matches_device(gpu, each);
            REQUIRE_CL(clReleaseMemObject(each->memory));
        }
        free(each->data);
    }
    REQUIRE_CL(clReleaseKernel(job.kernel));
    REQUIRE_CL(clReleaseProgram(program));
    return measurement;
}

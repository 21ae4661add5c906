#include "tests/unit/compiler/operations.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

#include "tests/support/gpu.h"
#include "tests/unit/compiler/operands.h"

/* Samples in a launch: a multiple of every width, and few enough for icebreaker's memory. */
enum { BOARDS = 2, BATCH = 48 * 16, MOST_OPERATIONS = 1024 };

static struct operation queue[MOST_OPERATIONS];
static size_t queued;

void queue_operation(struct operation operation, const char *text_format, ...) {
    REQUIRE(queued < MOST_OPERATIONS, "too many operations");
    va_list arguments;
    va_start(arguments, text_format);
    vsnprintf(operation.text, sizeof operation.text, text_format, arguments);
    va_end(arguments);
    operation.width += !operation.width;
    queue[queued++] = operation;
}

int next_vector_width(void) {
    static const int widths[] = {2, 3, 4, 8, 16};
    static size_t turn;
    return widths[turn++ % COUNT_OF(widths)];
}

int next_width(void) {
    static unsigned turn;
    return turn++ % 3 && !getenv("ONLY_VECTORS") ? 1 : next_vector_width();
}

static void open_boards(struct gpu boards[BOARDS]) {
    setenv("HEDDLE_DEVICE", "model:ulx3s,model:icebreaker", 1);
    boards[0] = boards[1] = gpu_open(NULL);
    cl_device_id devices[BOARDS];
    REQUIRE_CL(clGetDeviceIDs(boards[0].platform, CL_DEVICE_TYPE_ALL, BOARDS, devices, NULL));
    struct gpu *other = &boards[1];
    other->device = devices[1];
    other->context = clCreateContext(NULL, 1, &other->device, NULL, NULL, NULL);
    other->queue = clCreateCommandQueueWithProperties(other->context, other->device, NULL, NULL);
    REQUIRE(other->queue, "cannot open icebreaker");
}

static void print_with_width(FILE *out, const char *text, int width) {
    for (; *text; text++)
        if (*text != '@')
            fputc(*text, out);
        else if (width > 1)
            fprintf(out, "%d", width);
}

/* Each operand and result travels in a ulong of its own. */
static const char prelude[] =
    "#define EACH(width) _Pragma(\"unroll\") for (int i = 0; i < width; i++)\n"
    "#define SLOT(type, width, slot) *(global type *)&data[(get_global_id(0) * width + i) * 3 + "
    "slot]\n"
    "#define LOAD(type, suffix, width, name, slot) \\\n"
    "    type##suffix name; EACH(width) ((type *)&name)[i] = SLOT(type, width, slot);\n";

static void print_kernel(FILE *out, size_t number, const struct operation *operation) {
    const char *result = type_name(operation->result);
    int width = operation->width;
    char *text =
        check_format("kernel void k%zu(global ulong *data) {\n"
                     "    LOAD(%s, @, %d, x, 0) LOAD(%s, @, %d, y, 1) LOAD(%s, @, %d, z, 2)\n"
                     "    %s@ result = %s;\n"
                     "    EACH(%d) SLOT(%s, %d, 0) = ((%s *)&result)[i];\n}\n",
                     number, type_name(operation->operands[0]), width,
                     type_name(operation->operands[1]), width, type_name(operation->operands[2]),
                     width, result, operation->text, width, result, width, result);
    print_with_width(out, text, width);
    free(text);
}

static char *program_source(void) {
    char *source;
    size_t size;
    FILE *out = open_memstream(&source, &size);
    REQUIRE(out, "out of memory");
    fputs(prelude, out);
    for (size_t i = 0; i < queued; i++)
        print_kernel(out, i, &queue[i]);
    fclose(out);
    return source;
}

static void run_batch(const struct gpu *board, cl_kernel kernel, const struct operation *operation,
                      const struct sample samples[BATCH], wide results[BATCH]) {
    uint64_t data[BATCH][OPERANDS];
    for (size_t i = 0; i < BATCH; i++) {
        data[i][0] = (uint64_t)samples[i].x;
        data[i][1] = (uint64_t)samples[i].y;
        data[i][2] = (uint64_t)samples[i].z;
    }
    cl_mem buffer = gpu_buffer(board, data, sizeof data);
    gpu_set_buffer(kernel, 0, buffer);
    size_t items = BATCH / (size_t)operation->width;
    REQUIRE_CL(clEnqueueNDRangeKernel(board->queue, kernel, 1, NULL, &items, NULL, 0, NULL, NULL));
    gpu_read(board, buffer, data, sizeof data);
    clReleaseMemObject(buffer);
    for (size_t i = 0; i < BATCH; i++)
        results[i] = wrap(operation->result, data[i][0]);
}

static bool check_batch(const struct gpu boards[BOARDS], const cl_kernel kernels[BOARDS],
                        const struct operation *operation, struct rng *rng, bool on_edges) {
    struct sample samples[BATCH];
    wide results[BOARDS][BATCH];
    for (size_t i = 0; i < BATCH; i++)
        samples[i] = random_operands(rng, operation->operands);
    for (size_t i = 0; on_edges && i < BATCH; i++)
        use_edges(&samples[i], operation->operands, i);
    for (size_t board = 0; board < BOARDS; board++)
        run_batch(&boards[board], kernels[board], operation, samples, results[board]);
    for (size_t i = 0; i < BATCH; i++) {
        struct sample *s = &samples[i];
        s->result = results[0][i];
        if (!CHECK_THAT(operation->accepts(operation, s) && s->result == results[1][i],
                        "x = %#llx, y = %#llx, z = %#llx gave %#llx on ulx3s, %#llx on icebreaker",
                        (long long)s->x, (long long)s->y, (long long)s->z, (long long)s->result,
                        (long long)results[1][i]))
            return false;
    }
    return true;
}

void run_operations(const char *options, size_t samples) {
    static struct gpu boards[BOARDS];
    if (!boards[0].device)
        open_boards(boards);
    const char *factor = getenv("SAMPLE_FACTOR");
    samples *= factor ? strtoul(factor, NULL, 10) : 1;
    char *source = program_source();
    cl_program programs[] = {gpu_build(&boards[0], source, options),
                             gpu_build(&boards[1], source, options)};
    for (size_t i = 0; i < queued; i++) {
        const struct operation *operation = &queue[i];
        if (!check_case("%s of %s, width %d%s%s", operation->text,
                        type_name(operation->operands[0]), operation->width, *options ? ", " : "",
                        options))
            continue;
        char *name = check_format("k%zu", i);
        cl_kernel kernels[] = {gpu_kernel(programs[0], name), gpu_kernel(programs[1], name)};
        struct rng rng = {i};
        bool right = true;
        for (size_t done = 0; right && done < samples; done += BATCH)
            right = check_batch(boards, kernels, operation, &rng, false);
        /* Chance alone can miss one special value, such as minus zero. */
        if (right && operation->width == 1 && operation->operands[0] >= FLOAT)
            check_batch(boards, kernels, operation, &rng, true);
        clReleaseKernel(kernels[0]);
        clReleaseKernel(kernels[1]);
        free(name);
    }
    clReleaseProgram(programs[0]);
    clReleaseProgram(programs[1]);
    free(source);
    queued = 0;
}

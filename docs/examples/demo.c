/* An ordinary OpenCL program: nothing in it is particular to Heddle.
 *
 *     cc demo.c -o demo -lOpenCL -lm
 *     OCL_ICD_VENDORS=build/etc/OpenCL/vendors ./demo
 */
#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl.h>
#include <math.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>

static const char *source =
    "kernel void hello(void) {\n"
    "    printf(\"work-item (%u,%u) is number (%u,%u) of group (%u,%u)\\n\",\n"
    "           (uint)get_global_id(0), (uint)get_global_id(1),\n"
    "           (uint)get_local_id(0), (uint)get_local_id(1),\n"
    "           (uint)get_group_id(0), (uint)get_group_id(1));\n"
    "}\n"
    "\n"
    "kernel void sum(global const uint *numbers, global uint *total, local uint *partial) {\n"
    "    uint id = get_local_id(0);\n"
    "    partial[id] = numbers[get_global_id(0)];\n"
    "    for (uint step = get_local_size(0) / 2; step > 0; step /= 2) {\n"
    "        barrier(CLK_LOCAL_MEM_FENCE);\n"
    "        if (id < step)\n"
    "            partial[id] += partial[id + step];\n"
    "    }\n"
    "    if (id == 0)\n"
    "        atomic_add(total, partial[0]);\n"
    "}\n"
    "\n"
    "kernel void mandelbrot(global uchar *steps, float4 view, int limit) {\n"
    "    int column = get_global_id(0), row = get_global_id(1), step = 0;\n"
    "    float a = fma(column, view.z, view.x), b = fma(row, view.w, view.y), x = 0, y = 0;\n"
    "    for (; step < limit && fma(x, x, y * y) <= 4; step++) {\n"
    "        float next = fma(x, x, fma(-y, y, a));\n"
    "        y = fma(2 * x, y, b);\n"
    "        x = next;\n"
    "    }\n"
    "    steps[row * get_global_size(0) + column] = step;\n"
    "}\n";

enum { NUMBERS = 2048, GROUP_SIZE = 64, COLUMNS = 80, ROWS = 25, STEP_LIMIT = 32 };

/* The top left corner, and the size of a character. */
static const cl_float4 view = {{-2.2F, -1.2F, 0.04F, 0.1F}};

static cl_device_id device;
static cl_context context;
static cl_command_queue queue;
static cl_program program;
static cl_uint clock_mhz;

static void check(cl_int status, const char *what) {
    if (status != CL_SUCCESS) {
        fprintf(stderr, "demo: OpenCL error %d while %s\n", status, what);
        exit(EXIT_FAILURE);
    }
}

static void open_device(void) {
    cl_platform_id platform;
    check(clGetPlatformIDs(1, &platform, NULL), "looking for a platform; see OCL_ICD_VENDORS");
    check(clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL), "looking for a device");

    cl_int status;
    context = clCreateContext(NULL, 1, &device, NULL, NULL, &status);
    check(status, "creating the context");
    const cl_queue_properties profiling[] = {CL_QUEUE_PROPERTIES, CL_QUEUE_PROFILING_ENABLE, 0};
    queue = clCreateCommandQueueWithProperties(context, device, profiling, &status);
    check(status, "creating the queue");

    char name[256];
    check(clGetDeviceInfo(device, CL_DEVICE_NAME, sizeof name, name, NULL), "asking for the name");
    check(
        clGetDeviceInfo(device, CL_DEVICE_MAX_CLOCK_FREQUENCY, sizeof clock_mhz, &clock_mhz, NULL),
        "asking for the clock");
    printf("Device: %s at %u MHz\n", name, clock_mhz);
}

static void build_program(void) {
    cl_int status;
    program = clCreateProgramWithSource(context, 1, &source, NULL, &status);
    check(status, "creating the program");
    status = clBuildProgram(program, 1, &device, NULL, NULL, NULL);
    if (status != CL_SUCCESS) {
        static char log[65536];
        clGetProgramBuildInfo(program, device, CL_PROGRAM_BUILD_LOG, sizeof log, log, NULL);
        fputs(log, stderr);
    }
    check(status, "building the program");
}

static cl_kernel create_kernel(const char *name) {
    cl_int status;
    cl_kernel kernel = clCreateKernel(program, name, &status);
    check(status, "creating a kernel");
    return kernel;
}

static void set_argument(cl_kernel kernel, cl_uint index, size_t size, const void *value) {
    check(clSetKernelArg(kernel, index, size, value), "setting an argument");
}

/* Passes a copy of `contents` to a kernel. */
static cl_mem set_buffer(cl_kernel kernel, cl_uint index, size_t size, void *contents) {
    cl_int status;
    cl_mem buffer = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, size, contents, &status);
    check(status, "creating a buffer");
    set_argument(kernel, index, sizeof(cl_mem), &buffer);
    return buffer;
}

static void read_and_release(cl_mem buffer, size_t size, void *contents) {
    check(clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, size, contents, 0, NULL, NULL),
          "reading a buffer");
    clReleaseMemObject(buffer);
}

/* Returns the kernel's time in cycles of the device's clock. */
static unsigned long long run_and_release(cl_kernel kernel, cl_uint dimensions,
                                          const size_t *global, const size_t *local) {
    cl_event event;
    cl_ulong start, end;
    fflush(stdout); /* Our text goes ahead of the kernel's. */
    check(clEnqueueNDRangeKernel(queue, kernel, dimensions, NULL, global, local, 0, NULL, &event),
          "launching a kernel");
    check(clWaitForEvents(1, &event), "running a kernel");
    check(clGetEventProfilingInfo(event, CL_PROFILING_COMMAND_START, sizeof start, &start, NULL),
          "asking when a kernel started");
    check(clGetEventProfilingInfo(event, CL_PROFILING_COMMAND_END, sizeof end, &end, NULL),
          "asking when a kernel ended");
    clReleaseEvent(event);
    clReleaseKernel(kernel);
    return ((end - start) * clock_mhz + 500) / 1000;
}

static void show_ids(void) {
    puts("\nprintf from 4 x 2 work-items in groups of 2 x 2");
    const size_t global[] = {4, 2}, local[] = {2, 2};
    printf("%llu cycles\n", run_and_release(create_kernel("hello"), 2, global, local));
}

static bool sum_numbers(void) {
    static cl_uint numbers[NUMBERS];
    cl_uint total = 0, expected = 0;
    for (cl_uint i = 0; i < NUMBERS; i++)
        expected += numbers[i] = i * i;

    cl_kernel kernel = create_kernel("sum");
    size_t global = NUMBERS, local = GROUP_SIZE, largest;
    check(clGetKernelWorkGroupInfo(kernel, device, CL_KERNEL_WORK_GROUP_SIZE, sizeof largest,
                                   &largest, NULL),
          "asking for the largest group");
    while (local > largest)
        local /= 2;
    printf("\nA reduction in local memory, in groups of %zu\n", local);

    cl_mem numbers_buffer = set_buffer(kernel, 0, sizeof numbers, numbers);
    cl_mem total_buffer = set_buffer(kernel, 1, sizeof total, &total);
    set_argument(kernel, 2, local * sizeof(cl_uint), NULL);
    unsigned long long cycles = run_and_release(kernel, 1, &global, &local);
    read_and_release(total_buffer, sizeof total, &total);
    clReleaseMemObject(numbers_buffer);

    printf("The first %d squares add up to %u; the host gets %u\n", NUMBERS, total, expected);
    printf("%llu cycles\n", cycles);
    return total == expected;
}

/* Rounds exactly as the kernel does, so every character must match. */
static int steps_on_host(int column, int row) {
    float a = fmaf((float)column, view.s[2], view.s[0]), b = fmaf((float)row, view.s[3], view.s[1]);
    float x = 0, y = 0;
    int step = 0;
    for (; step < STEP_LIMIT && fmaf(x, x, y * y) <= 4; step++) {
        float next = fmaf(x, x, fmaf(-y, y, a));
        y = fmaf(2 * x, y, b);
        x = next;
    }
    return step;
}

static bool draw_mandelbrot(void) {
    static cl_uchar steps[ROWS][COLUMNS];
    const cl_int limit = STEP_LIMIT;
    const size_t global[] = {COLUMNS, ROWS};
    puts("\nThe Mandelbrot set, a work-item for each character");

    cl_kernel kernel = create_kernel("mandelbrot");
    cl_mem buffer = set_buffer(kernel, 0, sizeof steps, steps);
    set_argument(kernel, 1, sizeof view, &view);
    set_argument(kernel, 2, sizeof limit, &limit);
    unsigned long long cycles = run_and_release(kernel, 2, global, NULL);
    read_and_release(buffer, sizeof steps, steps);

    static const char shades[] = "   ..,,::--==+++***%%%%%%%%%%%%%@";
    _Static_assert(sizeof shades == STEP_LIMIT + 2, "a shade for each number of steps");
    int matching = 0;
    for (int row = 0; row < ROWS; row++) {
        for (int column = 0; column < COLUMNS; column++) {
            int count = steps[row][column];
            putchar(count <= STEP_LIMIT ? shades[count] : '?');
            matching += count == steps_on_host(column, row);
        }
        putchar('\n');
    }
    printf("%d of %d characters match the host's\n", matching, ROWS * COLUMNS);
    printf("%llu cycles\n", cycles);
    return matching == ROWS * COLUMNS;
}

int main(void) {
    open_device();
    build_program();
    show_ids();
    bool right = sum_numbers();
    right &= draw_mandelbrot();
    puts(right ? "\nAll results are right." : "\nSome results are WRONG.");

    clReleaseProgram(program);
    clReleaseCommandQueue(queue);
    clReleaseContext(context);
    return right ? EXIT_SUCCESS : EXIT_FAILURE;
}

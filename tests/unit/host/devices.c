/* Three devices of one context work at the same time, and share buffers safely. */
#include "tests/unit/host/fixture.h"

enum { DEVICES = 3 };

static cl_context context;
static cl_command_queue queues[DEVICES];

static cl_kernel kernel_of(const char *source) {
    cl_program program = CREATE(clCreateProgramWithSource(context, 1, &source, NULL, &created));
    REQUIRE_CL(clBuildProgram(program, 0, NULL, NULL, NULL, NULL));
    cl_kernel kernel;
    REQUIRE_CL(clCreateKernelsInProgram(program, 1, &kernel, NULL));
    clReleaseProgram(program);
    return kernel;
}

static cl_mem zeros(size_t words) {
    void *contents = calloc(words, sizeof(cl_uint));
    cl_mem buffer = CREATE(
        clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, words * sizeof(cl_uint), contents, &created));
    free(contents);
    return buffer;
}

static cl_uint word_of(cl_command_queue queue, cl_mem buffer) {
    cl_uint word;
    REQUIRE_CL(clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, sizeof word, &word, NO_EVENTS));
    return word;
}

static void CL_CALLBACK open_gate(cl_event event, cl_int status, void *gate) {
    (void)event, (void)status;
    clSetUserEventStatus(gate, CL_COMPLETE);
}

/* The first device's buffers exceed its memory, so it evicts while the others fetch from it. */
static void buffers_move_between_busy_devices(void) {
    enum { BUFFERS = 6, WORDS = 6000, ROUNDS = 20, ITEMS = 4 };
    cl_kernel add = kernel_of(add_source);
    cl_mem buffers[BUFFERS];
    cl_event last[BUFFERS];
    cl_event gate = CREATE(clCreateUserEvent(context, &created));
    for (size_t i = 0; i < BUFFERS; i++) {
        buffers[i] = zeros(WORDS);
        last[i] = gate;
    }
    for (cl_uint round = 1; round <= ROUNDS; round++) {
        for (size_t i = 0; i < BUFFERS; i++) {
            cl_command_queue queue = queues[round % 2 ? 0 : (round / 2 + i) % DEVICES];
            gpu_set_buffer(add, 0, buffers[i]);
            REQUIRE_CL(clSetKernelArg(add, 1, sizeof round, &round));
            cl_event before = last[i];
            REQUIRE_CL(clEnqueueNDRangeKernel(queue, add, 1, NULL, SIZES(ITEMS), NULL, 1, &before,
                                              &last[i]));
            if (before != gate)
                clReleaseEvent(before);
        }
    }
    REQUIRE_CL(clSetUserEventStatus(gate, CL_COMPLETE));
    REQUIRE_CL(clWaitForEvents(BUFFERS, last));
    for (size_t i = 0; i < BUFFERS; i++) {
        CHECK_EQ(word_of(queues[i % DEVICES], buffers[i]), ROUNDS * (ROUNDS + 1) / 2);
        clReleaseEvent(last[i]);
        clReleaseMemObject(buffers[i]);
    }
    clReleaseEvent(gate);
    clReleaseKernel(add);
}

static void unordered_launches_on_one_buffer_all_count(void) {
    enum { LAUNCHES = 60 };
    cl_kernel add = kernel_of(add_source);
    cl_mem buffer = zeros(1);
    for (size_t i = 0; i < LAUNCHES; i++)
        enqueue_add(queues[i % DEVICES], add, buffer, 1, 1);
    for (size_t i = 0; i < DEVICES; i++)
        REQUIRE_CL(clFinish(queues[i]));
    CHECK_EQ(word_of(queues[0], buffer), LAUNCHES);
    clReleaseMemObject(buffer);
    clReleaseKernel(add);
}

/* This one comes last, since the first device never recovers. */
static void an_endless_kernel_holds_up_only_its_own_device(void) {
    cl_kernel spin = kernel_of("kernel void spin(volatile global uint *p) { while (!*p) {} }");
    cl_kernel add = kernel_of(add_source);
    cl_event spinning, started = CREATE(clCreateUserEvent(context, &created));
    gpu_set_buffer(spin, 0, zeros(1));
    REQUIRE_CL(
        clEnqueueNDRangeKernel(queues[0], spin, 1, NULL, SIZES(1), NULL, 0, NULL, &spinning));
    REQUIRE_CL(clSetEventCallback(spinning, CL_RUNNING, open_gate, started));
    REQUIRE_CL(clWaitForEvents(1, &started));
    for (size_t i = 1; i < DEVICES; i++) {
        cl_mem buffer = zeros(1);
        enqueue_add(queues[i], add, buffer, 1, 7);
        CHECK_EQ(word_of(queues[i], buffer), 7);
    }
    CHECK_EQ(status_of(spinning), CL_RUNNING);
}

int main(void) {
    gpu = gpu_open(NULL);
    cl_device_id devices[DEVICES];
    cl_uint count;
    REQUIRE_CL(clGetDeviceIDs(gpu.platform, CL_DEVICE_TYPE_ALL, DEVICES, devices, &count));
    REQUIRE(count == DEVICES, "HEDDLE_DEVICE must name %d devices", DEVICES);
    context = CREATE(clCreateContext(NULL, DEVICES, devices, NULL, NULL, &created));
    for (size_t i = 0; i < DEVICES; i++)
        queues[i] = CREATE(clCreateCommandQueue(context, devices[i], 0, &created));
    RUN(buffers_move_between_busy_devices);
    RUN(unordered_launches_on_one_buffer_all_count);
    RUN(an_endless_kernel_holds_up_only_its_own_device);
    return check_finish();
}

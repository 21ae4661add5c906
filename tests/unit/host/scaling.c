/* A benchmark: the CPU time that each object costs, with few and with many of its kind alive.
 * Usage: scaling [FEW [MANY]] */
#include "tests/unit/host/fixture.h"

#include <time.h>

static cl_kernel add;
static void **handles;

static cl_mem new_buffer(size_t size) {
    return CREATE(clCreateBuffer(gpu.context, 0, size, NULL, &created));
}

static void buffers(size_t count) {
    for (size_t i = 0; i < count; i++)
        handles[i] = new_buffer(4);
    for (size_t i = 0; i < count; i++)
        REQUIRE_CL(clReleaseMemObject(handles[i]));
}

static void launched_buffers(size_t count) {
    for (size_t i = 0; i < count; i++)
        enqueue_add(gpu.queue, add, handles[i] = new_buffer(4), 1, 1);
    REQUIRE_CL(clFinish(gpu.queue));
    for (size_t i = 0; i < count; i++)
        REQUIRE_CL(clReleaseMemObject(handles[i]));
}

static void *map_word(cl_mem buffer, size_t index) {
    return CREATE(clEnqueueMapBuffer(gpu.queue, buffer, CL_FALSE, CL_MAP_WRITE, 4 * index, 4,
                                     NO_EVENTS, &created));
}

static void maps(size_t count) {
    cl_mem buffer = new_buffer(4 * count);
    for (size_t i = 0; i < count; i++)
        handles[i] = map_word(buffer, i);
    for (size_t i = 0; i < count; i++)
        REQUIRE_CL(clEnqueueUnmapMemObject(gpu.queue, buffer, handles[i], NO_EVENTS));
    REQUIRE_CL(clReleaseMemObject(buffer));
}

static void mapped_sub_buffers(size_t count) {
    cl_mem buffer = new_buffer(128 * count);
    for (size_t i = 0; i < count; i++) {
        handles[i] = CREATE(clCreateSubBuffer(buffer, 0, CL_BUFFER_CREATE_TYPE_REGION,
                                              SIZES(128 * i, 4), &created));
        map_word(handles[i], 0);
    }
    for (size_t i = 0; i < count; i++)
        REQUIRE_CL(clReleaseMemObject(handles[i]));
    REQUIRE_CL(clReleaseMemObject(buffer));
}

/* A blocking command after each event makes the device look for work again. */
static void wait_list(size_t count) {
    cl_command_queue queue = new_queue();
    for (size_t i = 0; i < count; i++)
        handles[i] = user_event();
    REQUIRE_CL(clEnqueueBarrierWithWaitList(queue, count, (cl_event *)handles, NULL));
    for (size_t i = 0; i < count; i++) {
        REQUIRE_CL(clSetUserEventStatus(handles[i], CL_COMPLETE));
        REQUIRE_CL(clReleaseEvent(handles[i]));
        REQUIRE_CL(clEnqueueBarrier(gpu.queue));
        REQUIRE_CL(clFinish(gpu.queue));
    }
    REQUIRE_CL(clFinish(queue));
    REQUIRE_CL(clReleaseCommandQueue(queue));
}

static void waiting_queues(size_t count) {
    cl_event gate = user_event();
    for (size_t i = 0; i < count; i++)
        REQUIRE_CL(clEnqueueBarrierWithWaitList(handles[i] = new_queue(), 1, &gate, NULL));
    REQUIRE_CL(clSetUserEventStatus(gate, CL_COMPLETE));
    for (size_t i = 0; i < count; i++) {
        REQUIRE_CL(clFinish(handles[i]));
        REQUIRE_CL(clReleaseCommandQueue(handles[i]));
    }
}

static void ignore(cl_event event, cl_int status, void *unused) {
    (void)event, (void)status, (void)unused;
}

static void callbacks(size_t count) {
    cl_event event = user_event();
    for (size_t i = 0; i < count; i++)
        REQUIRE_CL(clSetEventCallback(event, CL_COMPLETE, ignore, NULL));
    REQUIRE_CL(clSetUserEventStatus(event, CL_COMPLETE));
}

static void kernels(size_t count) {
    for (size_t i = 0; i < count; i++)
        handles[i] = CREATE(clCloneKernel(add, &created));
    for (size_t i = 0; i < count; i++)
        REQUIRE_CL(clReleaseKernel(handles[i]));
}

static double microseconds_each(void (*workload)(size_t), size_t count) {
    handles = check_calloc(count, sizeof *handles);
    clock_t start = clock();
    workload(count);
    REQUIRE_CL(clFinish(gpu.queue));
    free(handles);
    return 1e6 * (double)(clock() - start) / CLOCKS_PER_SEC / (double)count;
}

int main(int count, char **arguments) {
    static const struct {
        const char *name;
        void (*run)(size_t);
    } workloads[] = {{"buffers", buffers},
                     {"maps of a buffer", maps},
                     {"mapped sub-buffers", mapped_sub_buffers},
                     {"entries of a wait list", wait_list},
                     {"waiting queues", waiting_queues},
                     {"callbacks of an event", callbacks},
                     {"kernels", kernels},
                     {"buffers on the device", launched_buffers}};
    size_t few = count > 1 ? strtoul(arguments[1], NULL, 10) : 3000;
    size_t many = count > 2 ? strtoul(arguments[2], NULL, 10) : 10 * few;
    gpu = gpu_open(NULL);
    add = build_kernel(add_source, NULL);
    printf("%-28s %8zu %8zu\n", "Microseconds each, among", few, many);
    for (size_t i = 0; i < COUNT_OF(workloads); i++) {
        double among_few = microseconds_each(workloads[i].run, few);
        printf("%-28s %8.2f %8.2f\n", workloads[i].name, among_few,
               microseconds_each(workloads[i].run, many));
    }
    return 0;
}

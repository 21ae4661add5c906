/* A program may end while a kernel runs for ever, and more commands wait. */
#include "tests/host/fixture.h"

#include <semaphore.h>

static sem_t running;

static void note_start(cl_event event, cl_int status, void *unused) {
    (void)event, (void)status, (void)unused;
    sem_post(&running);
}

/* As the destructor of a static object would. */
static void finish_at_exit(void) {
    if (clFinish(gpu.queue) != CL_SUCCESS)
        _exit(EXIT_FAILURE);
}

static void exit_leaves_work_behind(void) {
    cl_kernel spin =
        build_kernel("kernel void k(void) { for (volatile int on = 1; on;) {} }", NULL);
    cl_kernel add = build_kernel(add_source, NULL);
    cl_mem buffer = gpu_buffer(&gpu, NULL, 4);
    enqueue_add(gpu.queue, add, buffer, 1, 1);
    cl_event event;
    REQUIRE_CL(clEnqueueTask(gpu.queue, spin, 0, NULL, &event));
    REQUIRE_CL(clSetEventCallback(event, CL_RUNNING, note_start, NULL));
    enqueue_add(gpu.queue, add, buffer, 1, 1);
    sem_wait(&running);
    CHECK_EQ(status_of(event), CL_RUNNING);
}

int main(void) {
    gpu = gpu_open(NULL);
    sem_init(&running, 0, 0);
    atexit(finish_at_exit);
    RUN(exit_leaves_work_behind);
    return check_finish();
}

/* A program may fork, and may end while a kernel runs for ever and more commands wait. */
#include "tests/unit/host/fixture.h"

#include <semaphore.h>
#include <sys/wait.h>

enum { REFUSED = 99 };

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

/* What a forked child gets from reading a buffer to which it has added 1. */
static int read_in_child(cl_kernel add, cl_mem buffer) {
    fflush(NULL);
    if (fork() == 0) {
        close(STDERR_FILENO);
        cl_uint word;
        enqueue_add(gpu.queue, add, buffer, 1, 1);
        _exit(clEnqueueReadBuffer(gpu.queue, buffer, CL_TRUE, 0, 4, &word, NO_EVENTS) ? REFUSED
                                                                                      : (int)word);
    }
    int status;
    return wait(&status) > 0 && WIFEXITED(status) ? WEXITSTATUS(status) : -1;
}

static void fork_and_exit_never_hang(void) {
    cl_kernel spin =
        build_kernel("kernel void k(void) { for (volatile int on = 1; on;) {} }", NULL);
    cl_kernel add = build_kernel(add_source, NULL);
    cl_mem buffer = gpu_buffer(&gpu, NULL, 4);
    enqueue_add(gpu.queue, add, buffer, 1, 1);
    CHECK_EQ(first_word(buffer), 1);
    CHECK_EQ(read_in_child(add, buffer), 2);

    cl_event event;
    REQUIRE_CL(clEnqueueTask(gpu.queue, spin, 0, NULL, &event));
    REQUIRE_CL(clSetEventCallback(event, CL_RUNNING, note_start, NULL));
    enqueue_add(gpu.queue, add, buffer, 1, 1);
    sem_wait(&running);
    CHECK_EQ(status_of(event), CL_RUNNING);
    CHECK_EQ(read_in_child(add, buffer), REFUSED);
}

int main(void) {
    gpu = gpu_open(NULL);
    sem_init(&running, 0, 0);
    atexit(finish_at_exit);
    RUN(fork_and_exit_never_hang);
    return check_finish();
}

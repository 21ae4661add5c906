/* A program for `heddle run`, which leaves in the way that its argument names. */
#include "tests/support/gpu.h"

#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

static cl_event enqueue(const struct gpu *gpu, cl_kernel kernel, cl_event after) {
    cl_event event;
    REQUIRE_CL(clEnqueueNDRangeKernel(gpu->queue, kernel, 1, NULL, &(size_t){1}, NULL,
                                      after != NULL, after ? &after : NULL, &event));
    return event;
}

int main(int argc, char **argv) {
    const char *way = argv[argc - 1];
    struct gpu gpu = gpu_open(NULL);
    cl_program program =
        gpu_build(&gpu,
                  "kernel void quick(void) {}\n"
                  "kernel void endless(void) { for (volatile int on = 1; on;) {} }",
                  NULL);
    cl_kernel quick = gpu_kernel(program, "quick"), endless = gpu_kernel(program, "endless");
    for (int i = 0; i < 3; i++)
        enqueue(&gpu, quick, NULL);
    clFinish(gpu.queue);

    if (strcmp(way, "child") == 0 && fork() != 0)
        return wait(NULL) < 0;
    cl_event gate = clCreateUserEvent(gpu.context, NULL);
    if (strcmp(way, "cancel") == 0) {
        enqueue(&gpu, endless, gate);
        clSetUserEventStatus(gate, -1);
        clFinish(gpu.queue);
    } else if (strcmp(way, "again") == 0) {
        enqueue(&gpu, quick, gate);
    } else if (strcmp(way, "fork") == 0) {
        enqueue(&gpu, quick, gate);
        if (fork() == 0)
            exit(0);
        wait(NULL);
        clSetUserEventStatus(gate, CL_COMPLETE);
        clFinish(gpu.queue);
    } else {
        enqueue(&gpu, endless, NULL);
        clFlush(gpu.queue);
    }
    if (strcmp(way, "wait") == 0)
        clFinish(gpu.queue);
    if (strcmp(way, "_exit") == 0)
        _exit(0);
    return 0;
}

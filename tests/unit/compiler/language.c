/* Runs the kernels of the files that it is given, which check themselves. */
#include <stdlib.h>
#include <string.h>

#include "tests/support/capture.h"
#include "tests/support/gpu.h"

enum { GROUP = 8, WORDS = 256 };

static void check_kernel(const struct gpu *gpu, cl_kernel kernel) {
    int32_t data[WORDS];
    for (int i = 0; i < WORDS; i++)
        data[i] = i;
    struct {
        int32_t checks, failed_line;
    } verdict;
    cl_mem buffers[] = {gpu_buffer(gpu, data, sizeof data), gpu_buffer(gpu, NULL, sizeof verdict)};
    for (cl_uint i = 0; i < COUNT_OF(buffers); i++)
        gpu_set_buffer(kernel, i, buffers[i]);
    CHECK_EQ(gpu_try_run(gpu, kernel, (struct range){{GROUP}, {GROUP}, {0}}, NULL), CL_SUCCESS);
    gpu_read(gpu, buffers[1], &verdict, sizeof verdict);
    CHECK(verdict.checks >= GROUP);
    CHECK_EQ(verdict.failed_line, 0);
    for (size_t i = 0; i < COUNT_OF(buffers); i++)
        clReleaseMemObject(buffers[i]);
}

static void check_file(const struct gpu *gpu, const char *path, const char *options) {
    char *source = read_text_file(path);
    cl_program program = gpu_build(gpu, source, options);
    char names[2048];
    REQUIRE_CL(clGetProgramInfo(program, CL_PROGRAM_KERNEL_NAMES, sizeof names, names, NULL));
    for (char *name = strtok(names, ";"); name; name = strtok(NULL, ";")) {
        cl_kernel kernel = gpu_kernel(program, name);
        if (check_case("%s (%s)", name, options))
            check_kernel(gpu, kernel);
        clReleaseKernel(kernel);
    }
    clReleaseProgram(program);
    free(source);
}

int main(int count, char **paths) {
    struct gpu gpu = gpu_open(NULL);
    for (int i = 1; i < count; i++) {
        bool is_cxx = strstr(paths[i], ".clcpp");
        check_file(&gpu, paths[i], is_cxx ? "-cl-std=CLC++2021" : "-cl-std=CL3.0");
        check_file(&gpu, paths[i],
                   is_cxx ? "-cl-std=CLC++ -cl-opt-disable" : "-cl-std=CL3.0 -cl-opt-disable");
    }
    gpu_close(&gpu);
    return check_finish();
}

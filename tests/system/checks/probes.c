/* Programs make some calls only to see whether they fail. Checking explains the other failures. */
#include "tests/unit/host/fixture.h"

enum { PROBES = 7 };

/* Returns how many failures were explained. */
static unsigned probe(void) {
    enum { VENDORS_QUERY = 0x4000 };
    cl_program program = gpu_build(&gpu, add_source, NULL);
    cl_mem buffer = gpu_buffer(&gpu, NULL, 4);
    cl_ulong answer;
    struct capture capture = capture_begin(STDERR_FILENO);
    CHECK_REFUSED(clCreateKernel(program, "__len__", &created), CL_INVALID_KERNEL_NAME);
    CHECK_EQ(clGetDeviceInfo(gpu.device, VENDORS_QUERY, sizeof answer, &answer, NULL),
             CL_INVALID_VALUE);
    CHECK_EQ(clGetDeviceInfo(gpu.device, CL_DEVICE_NAME, 1, &answer, NULL), CL_INVALID_VALUE);
    CHECK_EQ(clGetKernelArgInfo(gpu_kernel(program, "add"), 0, CL_KERNEL_ARG_NAME, 0, NULL, NULL),
             CL_KERNEL_ARG_INFO_NOT_AVAILABLE);
    CHECK_EQ(clGetEventProfilingInfo(user_event(), CL_PROFILING_COMMAND_END, 0, NULL, NULL),
             CL_PROFILING_INFO_NOT_AVAILABLE);
    CHECK_EQ(clGetImageInfo(buffer, CL_IMAGE_WIDTH, 0, NULL, NULL), CL_INVALID_MEM_OBJECT);
    CHECK(!clSVMAlloc(gpu.context, CL_MEM_READ_WRITE, 4, 0));
    char *text = capture_end(capture);
    unsigned lines = 0;
    for (const char *at = text; *at; at++)
        lines += *at == '\n';
    free(text);
    return lines;
}

static void checking_is_silent_about_probes(void) {
    CHECK_EQ(probe(), 0);
}

static void checking_explains_a_mistake(void) {
    cl_uint words[2];
    cl_mem buffer = gpu_buffer(&gpu, NULL, 4);
    struct capture capture = capture_begin(STDERR_FILENO);
    clEnqueueReadBuffer(gpu.queue, buffer, true, 0, sizeof words, words, NO_EVENTS);
    char *text = capture_end(capture);
    CHECK_CONTAINS(text, "8 bytes at offset 0 overrun a 4-byte buffer");
    free(text);
}

static void probes_are_explained_on_request(void) {
    setenv("HEDDLE_EXPLAIN", "1", 1);
    CHECK_EQ(probe(), PROBES);
}

int main(void) {
    setenv("HEDDLE_CHECK", "1", 1);
    gpu = gpu_open(NULL);
    RUN(checking_is_silent_about_probes);
    RUN(checking_explains_a_mistake);
    RUN(probes_are_explained_on_request);
    return check_finish();
}

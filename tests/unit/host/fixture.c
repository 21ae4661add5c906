#include "tests/unit/host/fixture.h"

#include <ftw.h>

struct gpu gpu;
_Thread_local cl_int created;

const char add_source[] = "kernel void add(global uint *data, uint amount) {\n"
                          "    data[get_global_id(0)] += amount;\n"
                          "}\n";

cl_kernel build_kernel(const char *source, const char *options) {
    cl_program program = gpu_build(&gpu, source, options);
    cl_kernel kernel;
    REQUIRE_CL(clCreateKernelsInProgram(program, 1, &kernel, NULL));
    REQUIRE_CL(clReleaseProgram(program));
    return kernel;
}

cl_program source_program(const char *source) {
    return CREATE(clCreateProgramWithSource(gpu.context, 1, &source, NULL, &created));
}

void enqueue_add(cl_command_queue queue, cl_kernel add, cl_mem buffer, size_t count,
                 cl_uint amount) {
    gpu_set_buffer(add, 0, buffer);
    gpu_set_uint(add, 1, amount);
    REQUIRE_CL(clEnqueueNDRangeKernel(queue, add, 1, NULL, &count, NULL, NO_EVENTS));
}

cl_event user_event(void) {
    return CREATE(clCreateUserEvent(gpu.context, &created));
}

cl_command_queue new_queue(void) {
    return CREATE(clCreateCommandQueue(gpu.context, gpu.device, 0, &created));
}

cl_event marker_after(cl_command_queue queue, cl_event gate) {
    cl_event event;
    REQUIRE_CL(clEnqueueMarkerWithWaitList(queue, gate != NULL, gate ? &gate : NULL, &event));
    return event;
}

cl_uint first_word(cl_mem buffer) {
    cl_uint word;
    gpu_read(&gpu, buffer, &word, sizeof word);
    return word;
}

cl_int status_of(cl_event event) {
    return INFO(cl_int, clGetEventInfo, event, CL_EVENT_COMMAND_EXECUTION_STATUS);
}

static char folder[] = "/tmp/heddle-test-XXXXXX";

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *walk) {
    (void)status, (void)type, (void)walk;
    return remove(path);
}

static void remove_folder(void) {
    nftw(folder, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
}

const char *scratch_folder(void) {
    static bool made;
    if (!made) {
        REQUIRE(mkdtemp(folder), "cannot create %s", folder);
        atexit(remove_folder);
        made = true;
    }
    return folder;
}

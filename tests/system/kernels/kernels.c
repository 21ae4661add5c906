/* Runs topics of kernel tests on HEDDLE_DEVICE, built with and without optimisation. */
#include "tests/support/capture.h"
#include "tests/system/kernels/fixture.h"

#include <string.h>

static const struct topic {
    const char *name;
    void (*run)(const struct fixture *f);
} topics[] = {
#define TOPIC_ROW(name) {#name, test_##name},
    TOPICS(TOPIC_ROW)};

static const struct topic *find_topic(const char *name) {
    for (size_t i = 0; i < COUNT_OF(topics); i++)
        if (strcmp(topics[i].name, name) == 0)
            return &topics[i];
    return NULL;
}

static void find_sizes(struct fixture *f) {
    cl_program program = gpu_build(&f->gpu, "kernel void nothing(void) {}", NULL);
    cl_kernel kernel = gpu_kernel(program, "nothing");
    REQUIRE_CL(clGetKernelWorkGroupInfo(kernel, f->gpu.device,
                                        CL_KERNEL_PREFERRED_WORK_GROUP_SIZE_MULTIPLE,
                                        sizeof f->lanes, &f->lanes, NULL));
    REQUIRE_CL(clReleaseKernel(kernel));
    REQUIRE_CL(clReleaseProgram(program));
    f->group = f->gpu.max_group_size < 256 ? f->gpu.max_group_size : 256;
    f->ragged = 2 * f->lanes + 3 < f->group ? 2 * f->lanes + 3 : f->group;
}

static void run_topic(struct fixture *f, const struct topic *topic) {
    char *path = check_format("tests/system/kernels/%s.cl", topic->name);
    char *source = read_text_file(path);
    for (int pass = 0; pass < 2; pass++) {
        f->optimised = pass == 0;
        cl_int status = gpu_try_build(&f->gpu, source,
                                      f->optimised ? "-I ." : "-I . -cl-opt-disable", &f->program);
        char *log = gpu_build_log(&f->gpu, f->program);
        if (begin_case(f, path))
            CHECK_THAT(status == CL_SUCCESS, "it does not build:\n%s", log);
        if (status == CL_SUCCESS)
            topic->run(f);
        REQUIRE_CL(clReleaseProgram(f->program));
        free(log);
    }
    free(source);
    free(path);
}

int main(int argc, char **argv) {
#define TOPIC_NAME(name) " " #name
    for (int i = 1; i < argc; i++)
        REQUIRE(find_topic(argv[i]), "%s is none of the topics:" TOPICS(TOPIC_NAME), argv[i]);

    setenv("HEDDLE_WATCHDOG_MS", "200", 0); /* A kernel that hangs fails only its own case. */
    setenv("HEDDLE_ESTIMATE", "0", 0);      /* On a model, that limit counts instructions. */
    struct fixture fixture = {.gpu = gpu_open(NULL)};
    find_sizes(&fixture);
    for (int i = 1; i < argc; i++)
        run_topic(&fixture, find_topic(argv[i]));
    for (size_t i = 0; argc == 1 && i < COUNT_OF(topics); i++)
        run_topic(&fixture, &topics[i]);
    gpu_close(&fixture.gpu);
    return check_finish();
}

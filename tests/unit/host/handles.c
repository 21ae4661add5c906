/* A released handle is refused wherever it is given, and never stands for another object. */
#include "tests/unit/host/fixture.h"

#include <sys/resource.h>

static cl_kernel add;

static cl_mem small_buffer(void) {
    return gpu_buffer(&gpu, NULL, 256);
}

static cl_sampler new_sampler(void) {
    return CREATE(
        clCreateSampler(gpu.context, CL_FALSE, CL_ADDRESS_NONE, CL_FILTER_NEAREST, &created));
}

static struct objects {
    cl_context context;
    cl_command_queue queue;
    cl_mem buffer;
    cl_sampler sampler;
    cl_program program;
    cl_kernel kernel;
    cl_event event;
} create_objects(void) {
    return (struct objects){CREATE(clCreateContext(NULL, 1, &gpu.device, NULL, NULL, &created)),
                            new_queue(),
                            small_buffer(),
                            new_sampler(),
                            source_program(add_source),
                            CREATE(clCloneKernel(add, &created)),
                            user_event()};
}

static void release_objects(struct objects objects, bool valid) {
    CHECK_EQ(clReleaseContext(objects.context), valid ? 0 : CL_INVALID_CONTEXT);
    CHECK_EQ(clReleaseCommandQueue(objects.queue), valid ? 0 : CL_INVALID_COMMAND_QUEUE);
    CHECK_EQ(clReleaseMemObject(objects.buffer), valid ? 0 : CL_INVALID_MEM_OBJECT);
    CHECK_EQ(clReleaseSampler(objects.sampler), valid ? 0 : CL_INVALID_SAMPLER);
    CHECK_EQ(clReleaseProgram(objects.program), valid ? 0 : CL_INVALID_PROGRAM);
    CHECK_EQ(clReleaseKernel(objects.kernel), valid ? 0 : CL_INVALID_KERNEL);
    CHECK_EQ(clReleaseEvent(objects.event), valid ? 0 : CL_INVALID_EVENT);
}

static void no_newer_object_takes_its_place(void) {
    struct objects old = create_objects();
    release_objects(old, true);
    for (int i = 0; i < 5000; i++) {
        struct objects newer = create_objects();
        release_objects(old, false);
        release_objects(newer, true);
    }
}

static size_t count_of(const char *text, const char *part) {
    size_t count = 0;
    for (; (text = strstr(text, part)); text++)
        count++;
    return count;
}

static void every_place_refuses_it_and_says_why(void) {
    cl_kernel sample = build_kernel("kernel void k(sampler_t s) {}", NULL);
    cl_kernel bound = CREATE(clCloneKernel(add, &created));
    cl_program source = source_program(add_source);
    cl_mem live = small_buffer();
    struct objects old = create_objects();
    gpu_set_buffer(bound, 0, old.buffer);
    gpu_set_uint(bound, 1, 1);
    release_objects(old, true);
    create_objects();
    const char *name = "header.h";
    cl_uint word = 0;
    cl_image_format format = {CL_R, CL_FLOAT};
    cl_image_desc shared = {CL_MEM_OBJECT_IMAGE1D_BUFFER, 4, .buffer = old.buffer};

    struct capture capture = capture_begin(STDERR_FILENO);
    setenv("HEDDLE_EXPLAIN", "1", 1);
    CHECK_REFUSED(clCreateBuffer(old.context, 0, 4, NULL, &created), CL_INVALID_CONTEXT);
    CHECK_EQ(clFinish(old.queue), CL_INVALID_COMMAND_QUEUE);
    CHECK_EQ(clRetainMemObject(old.buffer), CL_INVALID_MEM_OBJECT);
    CHECK_EQ(clEnqueueWriteBuffer(gpu.queue, old.buffer, CL_TRUE, 0, 4, &word, NO_EVENTS),
             CL_INVALID_MEM_OBJECT);
    CHECK_EQ(clEnqueueCopyBuffer(gpu.queue, live, old.buffer, 0, 0, 4, NO_EVENTS),
             CL_INVALID_MEM_OBJECT);
    CHECK_EQ(clEnqueueMigrateMemObjects(gpu.queue, 1, &old.buffer, 0, NO_EVENTS),
             CL_INVALID_MEM_OBJECT);
    CHECK_EQ(clEnqueueUnmapMemObject(gpu.queue, old.buffer, &word, NO_EVENTS),
             CL_INVALID_MEM_OBJECT);
    CHECK_REFUSED(
        clCreateSubBuffer(old.buffer, 0, CL_BUFFER_CREATE_TYPE_REGION, SIZES(0, 4), &created),
        CL_INVALID_MEM_OBJECT);
    CHECK_REFUSED(clCreateImage(gpu.context, 0, &format, &shared, NULL, &created),
                  CL_INVALID_IMAGE_DESCRIPTOR);
    CHECK_EQ(clSetKernelArg(add, 0, sizeof old.buffer, &old.buffer), CL_INVALID_MEM_OBJECT);
    CHECK_EQ(clSetKernelArg(sample, 0, sizeof old.sampler, &old.sampler), CL_INVALID_SAMPLER);
    CHECK_EQ(clEnqueueTask(gpu.queue, bound, NO_EVENTS), CL_INVALID_KERNEL_ARGS);
    CHECK_EQ(clEnqueueTask(gpu.queue, old.kernel, NO_EVENTS), CL_INVALID_KERNEL);
    CHECK_EQ(clEnqueueMarkerWithWaitList(gpu.queue, 1, &old.event, NULL),
             CL_INVALID_EVENT_WAIT_LIST);
    CHECK_EQ(clWaitForEvents(1, &old.event), CL_INVALID_EVENT);
    CHECK_EQ(clSetUserEventStatus(old.event, CL_COMPLETE), CL_INVALID_EVENT);
    CHECK_REFUSED(clLinkProgram(gpu.context, 0, NULL, NULL, 1, &old.program, NULL, NULL, &created),
                  CL_INVALID_PROGRAM);
    CHECK_EQ(clCompileProgram(source, 0, NULL, NULL, 1, &old.program, &name, NULL, NULL),
             CL_INVALID_PROGRAM);
    unsetenv("HEDDLE_EXPLAIN");
    char *text = capture_end(capture);
    CHECK_EQ(count_of(text, "been released\n"), 18);
    CHECK_CONTAINS(text, "heddle: clCreateBuffer: CL_INVALID_CONTEXT: ");
    free(text);
}

static void a_release_too_many_takes_nothing_from_a_command(void) {
    cl_mem source = gpu_buffer(&gpu, &(cl_uint){41}, 4), target = small_buffer();
    cl_event gate = user_event(), copy;
    REQUIRE_CL(clEnqueueCopyBuffer(gpu.queue, source, target, 0, 0, 4, 1, &gate, &copy));
    for (int i = 0; i < 4; i++) {
        CHECK_EQ(clReleaseMemObject(source), i ? CL_INVALID_MEM_OBJECT : CL_SUCCESS);
        CHECK_EQ(clReleaseEvent(copy), i ? CL_INVALID_EVENT : CL_SUCCESS);
    }
    /* Whether the command has run yet makes no difference. */
    CHECK_EQ(clRetainMemObject(source), CL_INVALID_MEM_OBJECT);
    REQUIRE_CL(clSetUserEventStatus(gate, CL_COMPLETE));
    CHECK_EQ(first_word(target), 41);
}

static void a_child_keeps_its_parents_handle_valid(void) {
    cl_program program = gpu_build(&gpu, add_source, NULL);
    cl_kernel kernel = gpu_kernel(program, "add");
    CHECK_EQ(clReleaseProgram(program), CL_SUCCESS);
    CHECK_EQ(clReleaseProgram(program), CL_INVALID_PROGRAM);
    CHECK(INFO(cl_program, clGetKernelInfo, kernel, CL_KERNEL_PROGRAM) == program);
    CHECK_EQ(clRetainProgram(program), CL_SUCCESS);
    CHECK_EQ(clReleaseProgram(program), CL_SUCCESS);
    REQUIRE_CL(clReleaseKernel(kernel));
    CHECK_EQ(clRetainProgram(program), CL_INVALID_PROGRAM);

    cl_mem whole = gpu_buffer(&gpu, &(cl_uint){7}, 4);
    cl_mem part =
        CREATE(clCreateSubBuffer(whole, 0, CL_BUFFER_CREATE_TYPE_REGION, SIZES(0, 4), &created));
    REQUIRE_CL(clReleaseMemObject(whole));
    CHECK_EQ(first_word(INFO(cl_mem, clGetMemObjectInfo, part, CL_MEM_ASSOCIATED_MEMOBJECT)), 7);
    REQUIRE_CL(clReleaseMemObject(part));
    CHECK_EQ(clRetainMemObject(whole), CL_INVALID_MEM_OBJECT);
}

static long resident_kib(void) {
    struct rusage usage;
    getrusage(RUSAGE_SELF, &usage);
    return usage.ru_maxrss;
}

/* The sanitizers keep memory of their own for each object. */
#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
enum { EVENTS = 20000, ALLOWED_KIB = 1 << 16 };
#else
enum { EVENTS = 2500000, ALLOWED_KIB = 1 << 10 };
#endif

static void millions_of_them_take_no_memory(void) {
    cl_event first = user_event();
    REQUIRE_CL(clReleaseEvent(first));
    long before = resident_kib();
    for (int i = 0; i < EVENTS; i++)
        REQUIRE_CL(clReleaseEvent(user_event()));
    CHECK_THAT(resident_kib() - before < ALLOWED_KIB, "%ld KiB more", resident_kib() - before);
    CHECK_EQ(clRetainEvent(first), CL_INVALID_EVENT);
}

int main(void) {
    gpu = gpu_open(NULL);
    add = build_kernel(add_source, NULL);
    RUN(millions_of_them_take_no_memory);
    RUN(no_newer_object_takes_its_place);
    RUN(every_place_refuses_it_and_says_why);
    RUN(a_release_too_many_takes_nothing_from_a_command);
    RUN(a_child_keeps_its_parents_handle_valid);
    return check_finish();
}

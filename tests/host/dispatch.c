/* Every slot of the dispatch table, called as no loader would: with nothing valid at all. */
#include "tests/host/fixture.h"

enum { SLOTS = offsetof(cl_icd_dispatch, clSetContextDestructorCallback) / sizeof(void *) + 1 };
#define SLOT(name) (offsetof(cl_icd_dispatch, name) / sizeof(void *))

/* No entry point has more parameters, and all of them are integers or pointers. */
typedef cl_int (*any_function)(void *, void *, void *, void *, void *, void *, void *, void *,
                               void *, void *, void *, void *, void *, void *, void *);

static const cl_icd_dispatch *table(void) {
    return *(const cl_icd_dispatch **)gpu.context;
}

static cl_int call_slot(size_t slot, void *first) {
    any_function function = ((const any_function *)table())[slot];
    return function(first, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0);
}

static void every_slot_is_filled(void) {
    for (size_t slot = 0; slot < SLOTS; slot++)
        CHECK_THAT(((void *const *)table())[slot], "slot %zu is empty", slot);
}

/* A call returns an error or NULL, so its low word is never positive. */
static void zeros_are_refused(void) {
    for (size_t slot = 0; slot < SLOTS; slot++) {
        cl_int result = call_slot(slot, NULL);
        CHECK_THAT(result <= 0 || slot == SLOT(clSVMFree), "slot %zu gave %d", slot, result);
    }
}

static bool takes_no_handle_first(size_t slot) {
    return slot == SLOT(clCreateContext) || slot == SLOT(clCreateContextFromType) ||
           slot == SLOT(clGetExtensionFunctionAddress) || slot == SLOT(clGetPlatformIDs) ||
           slot == SLOT(clSVMFree);
}

static void any_object_with_zeros_is_harmless(void) {
    cl_kernel kernel = build_kernel(add_source, NULL);
    void *objects[] = {gpu.platform,
                       gpu.device,
                       gpu.context,
                       gpu.queue,
                       kernel,
                       gpu_buffer(&gpu, NULL, 4),
                       source_program(add_source),
                       CREATE(clCreateUserEvent(gpu.context, &created)),
                       (void *)&created /* No object at all */};
    size_t calls = 0;
    /* Each retain comes before its release. */
    for (size_t i = 0; i < COUNT_OF(objects); i++)
        for (size_t slot = 0; slot < SLOTS; slot++)
            if (!takes_no_handle_first(slot)) {
                call_slot(slot, objects[i]);
                calls++;
            }
    CHECK(calls > 1000);
    cl_mem buffer = gpu_buffer(&gpu, NULL, 4);
    enqueue_add(gpu.queue, kernel, buffer, 1, 5);
    CHECK_EQ(first_word(buffer), 5);
}

static void absent_features_say_so(void) {
    cl_ulong time;
    CHECK_REFUSED(table()->clCreatePipe(gpu.context, 0, 4, 4, NULL, &created),
                  CL_INVALID_OPERATION);
    CHECK_REFUSED(table()->clCreateProgramWithIL(gpu.context, "x", 1, &created),
                  CL_INVALID_OPERATION);
    CHECK_REFUSED(table()->clCreateFromGLBuffer(gpu.context, 0, 1, &created), CL_INVALID_OPERATION);
    CHECK_REFUSED(table()->clCreateFromGLTexture(gpu.context, 0, 1, 0, 1, &created),
                  CL_INVALID_OPERATION);
    CHECK_REFUSED(table()->clCreateEventFromGLsyncKHR(gpu.context, NULL, &created),
                  CL_INVALID_OPERATION);
    CHECK(!table()->clSVMAlloc(gpu.context, CL_MEM_READ_WRITE, 4, 0));
    CHECK_EQ(table()->clGetHostTimer(gpu.device, &time), CL_INVALID_OPERATION);
    CHECK_EQ(table()->clEnqueueSVMUnmap(gpu.queue, &time, NO_EVENTS), CL_INVALID_OPERATION);
    CHECK_EQ(table()->clEnqueueSVMUnmap(NULL, &time, NO_EVENTS), CL_INVALID_COMMAND_QUEUE);
}

int main(void) {
    gpu = gpu_open(NULL);
    RUN(every_slot_is_filled);
    RUN(zeros_are_refused);
    RUN(any_object_with_zeros_is_harmless);
    RUN(absent_features_say_so);
    return check_finish();
}

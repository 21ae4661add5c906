/* Every slot of the dispatch table, called as no loader would: with nothing valid at all. */
#include "tests/unit/host/fixture.h"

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

static bool is_among(size_t slot, const size_t *slots, size_t count) {
    for (size_t i = 0; i < count; i++)
        if (slots[i] == slot)
            return true;
    return false;
}

#define IS_AMONG(slot, ...)                                                                        \
    is_among(slot, (size_t[]){__VA_ARGS__}, COUNT_OF(((size_t[]){__VA_ARGS__})))

/* A call that returns a pointer gives NULL, so only its explanation shows that it has failed. */
static void zeros_are_refused(void) {
    setenv("HEDDLE_EXPLAIN", "1", 1);
    for (size_t slot = 0; slot < SLOTS; slot++) {
        if (IS_AMONG(slot, SLOT(clUnloadCompiler), SLOT(clSVMFree),
                     SLOT(clGetExtensionFunctionAddress),
                     SLOT(clGetExtensionFunctionAddressForPlatform)))
            continue;
        struct capture capture = capture_begin(STDERR_FILENO);
        cl_int result = call_slot(slot, NULL);
        char *text = capture_end(capture);
        bool returns_pointer = strstr(text, ": clCreate") &&
                               !IS_AMONG(slot, SLOT(clCreateKernelsInProgram),
                                         SLOT(clCreateSubDevices), SLOT(clCreateSubDevicesEXT));
        returns_pointer |= IS_AMONG(slot, SLOT(clEnqueueMapBuffer), SLOT(clEnqueueMapImage),
                                    SLOT(clLinkProgram), SLOT(clCloneKernel), SLOT(clSVMAlloc));
        CHECK_THAT(strstr(text, ": CL_INVALID_") && (result < 0 || (!result && returns_pointer)),
                   "slot %zu gave %d, and said `%s`", slot, result, text);
        free(text);
    }
    unsetenv("HEDDLE_EXPLAIN");
}

static void any_object_with_zeros_is_harmless(void) {
    cl_kernel kernel = build_kernel(add_source, NULL);
    cl_mem buffer = gpu_buffer(&gpu, NULL, 4);
    cl_program program = source_program(add_source);
    cl_event event = user_event();
    const struct {
        void *handle;
        size_t retain; /* The one slot of its kind that must accept it */
    } objects[] = {{gpu.platform, SLOTS},
                   {gpu.device, SLOT(clRetainDevice)},
                   {gpu.context, SLOT(clRetainContext)},
                   {gpu.queue, SLOT(clRetainCommandQueue)},
                   {kernel, SLOT(clRetainKernel)},
                   {buffer, SLOT(clRetainMemObject)},
                   {program, SLOT(clRetainProgram)},
                   {event, SLOT(clRetainEvent)},
                   {&created /* No object at all */, SLOTS}};
    /* Each retain comes before its release. */
    for (size_t i = 0; i < COUNT_OF(objects); i++)
        for (size_t slot = 0; slot < SLOTS; slot++) {
            /* These take no handle first. */
            if (IS_AMONG(slot, SLOT(clCreateContext), SLOT(clCreateContextFromType),
                         SLOT(clGetExtensionFunctionAddress), SLOT(clGetPlatformIDs)))
                continue;
            cl_int result = call_slot(slot, objects[i].handle);
            if (IS_AMONG(slot, SLOT(clRetainDevice), SLOT(clRetainContext),
                         SLOT(clRetainCommandQueue), SLOT(clRetainKernel), SLOT(clRetainMemObject),
                         SLOT(clRetainProgram), SLOT(clRetainEvent), SLOT(clRetainSampler)))
                CHECK_THAT(slot == objects[i].retain ? result == CL_SUCCESS : result < 0,
                           "slot %zu gave %d for object %zu", slot, result, i);
        }
    CHECK_EQ(INFO(cl_uint, clGetContextInfo, gpu.context, CL_CONTEXT_REFERENCE_COUNT), 1);
    CHECK_EQ(INFO(cl_uint, clGetCommandQueueInfo, gpu.queue, CL_QUEUE_REFERENCE_COUNT), 1);
    CHECK_EQ(INFO(cl_uint, clGetKernelInfo, kernel, CL_KERNEL_REFERENCE_COUNT), 1);
    CHECK_EQ(INFO(cl_uint, clGetMemObjectInfo, buffer, CL_MEM_REFERENCE_COUNT), 1);
    CHECK_EQ(INFO(cl_uint, clGetProgramInfo, program, CL_PROGRAM_REFERENCE_COUNT), 1);
    CHECK_EQ(INFO(cl_uint, clGetEventInfo, event, CL_EVENT_REFERENCE_COUNT), 1);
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

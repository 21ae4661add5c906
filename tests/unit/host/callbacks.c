/* Waits include callbacks, and no callback can hang the driver or overflow its stack. */
#include "tests/unit/host/fixture.h"

#include <pthread.h>
#include <semaphore.h>
#include <stdatomic.h>

enum { CHAIN = 30000 };

static atomic_int calls;
static sem_t ended;
static cl_mem word;

/* A marker with a callback, which starts only when that has been set. */
static cl_event marker_calling(void (*callback)(cl_event, cl_int, void *), void *data) {
    cl_event gate = user_event(), marker = marker_after(gpu.queue, gate);
    REQUIRE_CL(clSetEventCallback(marker, CL_COMPLETE, callback, data));
    REQUIRE_CL(clSetUserEventStatus(gate, CL_COMPLETE));
    return marker;
}

static void dawdle(cl_event event, cl_int status, void *unused) {
    (void)event, (void)status, (void)unused;
    usleep(20000);
    calls++;
}

static void every_wait_includes_the_callbacks(void) {
    calls = 0;
    marker_calling(dawdle, NULL);
    REQUIRE_CL(clFinish(gpu.queue));
    CHECK_EQ(calls, 1);
    cl_event marker = marker_calling(dawdle, NULL);
    REQUIRE_CL(clWaitForEvents(1, &marker));
    CHECK_EQ(calls, 2);
    marker_calling(dawdle, NULL);
    first_word(word);
    CHECK_EQ(calls, 3);
    REQUIRE_CL(clSetEventCallback(marker, CL_COMPLETE, dawdle, NULL));
    CHECK_EQ(calls, 4);
}

static void finish_own_queue(cl_event event, cl_int status, void *unused) {
    (void)status, (void)unused;
    cl_command_queue queue = INFO(cl_command_queue, clGetEventInfo, event, CL_EVENT_COMMAND_QUEUE);
    cl_uint value;
    calls +=
        !clEnqueueReadBuffer(queue, word, CL_TRUE, 0, 4, &value, NO_EVENTS) && !clFinish(queue);
}

static void many_callbacks_may_block(void) {
    calls = 0;
    cl_event gate = user_event();
    for (int i = 0; i < CHAIN; i++) {
        cl_event marker = marker_after(gpu.queue, gate);
        REQUIRE_CL(
            clSetEventCallback(marker, i % 2 ? CL_COMPLETE : CL_RUNNING, finish_own_queue, NULL));
        REQUIRE_CL(clReleaseEvent(marker));
    }
    REQUIRE_CL(clSetUserEventStatus(gate, CL_COMPLETE));
    REQUIRE_CL(clFinish(gpu.queue));
    CHECK_EQ(calls, CHAIN);
}

static void wait_for(cl_event event, cl_int status, void *other) {
    (void)event, (void)status;
    calls += clWaitForEvents(1, (cl_event *)&other) == CL_SUCCESS;
}

static void pass_on(cl_event event, cl_int status, void *next) {
    (void)event;
    clSetUserEventStatus(next, status);
}

static void a_callback_may_wait_for_a_later_one(void) {
    calls = 0;
    cl_event gate = user_event(), signal = user_event();
    for (int i = 0; i < 20; i++)
        REQUIRE_CL(
            clSetEventCallback(marker_after(gpu.queue, gate), CL_COMPLETE, wait_for, signal));
    REQUIRE_CL(clSetEventCallback(marker_after(gpu.queue, gate), CL_COMPLETE, pass_on, signal));
    REQUIRE_CL(clSetUserEventStatus(gate, CL_COMPLETE));
    REQUIRE_CL(clFinish(gpu.queue));
    CHECK_EQ(calls, 20);
}

static void take_lock(cl_event event, cl_int status, void *lock) {
    (void)event, (void)status;
    pthread_mutex_lock(lock);
    pthread_mutex_unlock(lock);
    sem_post(&ended);
}

static void a_callback_may_want_the_waiting_threads_lock(void) {
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    struct capture capture = capture_begin(STDERR_FILENO);
    for (int round = 0; round < 3; round++) {
        pthread_mutex_lock(&lock);
        marker_calling(take_lock, &lock);
        cl_event signal = user_event();
        if (!round)
            marker_calling(pass_on, signal);
        CHECK_EQ(clFinish(gpu.queue), CL_SUCCESS);
        if (!round)
            CHECK_EQ(clWaitForEvents(1, &signal), CL_SUCCESS);
        pthread_mutex_unlock(&lock);
        sem_wait(&ended);
    }
    char *text = capture_end(capture);
    CHECK_TEXT(text, "heddle: clFinish: a callback has not returned in 3 s, and may be waiting for "
                     "this thread; going on without it\n");
    free(text);
}

static void a_failure_runs_down_a_long_chain(void) {
    cl_event first = user_event(), last = first;
    for (int i = 0; i < CHAIN; i++) {
        cl_event next = user_event();
        REQUIRE_CL(clSetEventCallback(last, CL_COMPLETE, pass_on, next));
        last = next;
    }
    for (int i = 0; i < CHAIN; i++) {
        cl_event next = marker_after(gpu.queue, last);
        if (i)
            REQUIRE_CL(clReleaseEvent(last));
        last = next;
    }
    REQUIRE_CL(clSetUserEventStatus(first, -9));
    CHECK_EQ(clWaitForEvents(1, &last), CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST);
}

static void release_next(cl_mem memory, void *next) {
    (void)memory;
    calls++;
    if (next)
        clReleaseMemObject(next);
}

static void destructors_run_down_a_long_chain(void) {
    calls = 0;
    cl_mem head = NULL;
    for (int i = 0; i < 4 * CHAIN; i++) {
        cl_mem buffer = CREATE(clCreateBuffer(gpu.context, 0, 4, NULL, &created));
        REQUIRE_CL(clSetMemObjectDestructorCallback(buffer, release_next, head));
        head = buffer;
    }
    REQUIRE_CL(clReleaseMemObject(head));
    CHECK_EQ(calls, 4 * CHAIN);
}

static void read_in_destructor(cl_mem memory, void *unused) {
    (void)memory, (void)unused;
    calls = (int)first_word(word);
}

static void a_commands_destructor_may_block(void) {
    cl_mem source = gpu_buffer(&gpu, &(cl_uint){77}, 4);
    cl_event gate = user_event();
    REQUIRE_CL(clSetMemObjectDestructorCallback(source, read_in_destructor, NULL));
    REQUIRE_CL(clEnqueueCopyBuffer(gpu.queue, source, word, 0, 0, 4, 1, &gate, NULL));
    REQUIRE_CL(clReleaseMemObject(source));
    REQUIRE_CL(clSetUserEventStatus(gate, CL_COMPLETE));
    REQUIRE_CL(clFinish(gpu.queue));
    CHECK_EQ(calls, 77);
}

int main(void) {
    gpu = gpu_open(NULL);
    word = gpu_buffer(&gpu, NULL, 4);
    sem_init(&ended, 0, 0);
    RUN(every_wait_includes_the_callbacks);
    RUN(many_callbacks_may_block);
    RUN(a_callback_may_wait_for_a_later_one);
    RUN(a_callback_may_want_the_waiting_threads_lock);
    RUN(a_failure_runs_down_a_long_chain);
    RUN(destructors_run_down_a_long_chain);
    RUN(a_commands_destructor_may_block);
    return check_finish();
}

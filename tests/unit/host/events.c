/* The order of commands, events and their callbacks, and threads. */
#include "tests/unit/host/fixture.h"

#include <malloc.h>
#include <pthread.h>
#include <semaphore.h>

static cl_kernel add;

static void a_waiting_queue_holds_up_no_other(void) {
    cl_command_queue waiting = new_queue();
    cl_mem buffer = gpu_buffer(&gpu, NULL, 4);
    cl_event gate = user_event(), first = marker_after(waiting, gate);
    enqueue_add(waiting, add, buffer, 1, 10);
    enqueue_add(gpu.queue, add, buffer, 1, 1);
    CHECK_EQ(first_word(buffer), 1);
    CHECK_EQ(status_of(first), CL_SUBMITTED);

    /* The command keeps its queue and its arguments. */
    marker_after(gpu.queue, marker_after(waiting, NULL));
    REQUIRE_CL(clReleaseCommandQueue(waiting));
    REQUIRE_CL(clSetUserEventStatus(gate, CL_COMPLETE));
    CHECK_EQ(first_word(buffer), 11);
    CHECK_EQ(status_of(first), CL_COMPLETE);
}

static void a_failed_event_fails_only_its_dependents(void) {
    cl_mem buffer = gpu_buffer(&gpu, NULL, 4);
    cl_event gate = user_event(), write;
    cl_uint word = 9;
    REQUIRE_CL(clEnqueueWriteBuffer(gpu.queue, buffer, CL_FALSE, 0, 4, &word, 1, &gate, &write));
    enqueue_add(gpu.queue, add, buffer, 1, 2);
    REQUIRE_CL(clSetUserEventStatus(gate, -77));
    CHECK_EQ(clWaitForEvents(1, &write), CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST);
    CHECK_EQ(status_of(gate), -77);
    CHECK_EQ(clEnqueueReadBuffer(gpu.queue, buffer, CL_TRUE, 0, 4, &word, 1, &write, NULL),
             CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST);
    CHECK_EQ(first_word(buffer), 2);
}

static cl_int heard[4];
static size_t heard_count;
static pthread_t heard_on;
static sem_t heard_end;

static void hear(cl_event event, cl_int status, void *unused) {
    (void)unused;
    heard[heard_count++] = status;
    heard_on = pthread_self();
    if (status <= CL_COMPLETE) {
        clReleaseEvent(event);
        sem_post(&heard_end);
    }
}

static void callbacks_come_in_order_off_the_callers_thread(void) {
    cl_event gate = user_event(), event = marker_after(gpu.queue, gate);
    for (cl_int status = CL_COMPLETE; status <= CL_SUBMITTED; status++)
        REQUIRE_CL(clSetEventCallback(event, status, hear, NULL));
    REQUIRE_CL(clSetUserEventStatus(gate, CL_COMPLETE));
    sem_wait(&heard_end);
    const cl_int expected[] = {CL_SUBMITTED, CL_RUNNING, CL_COMPLETE, 0};
    CHECK_EQ(heard_count, 3);
    CHECK_ARRAY(heard, expected, 4);
    CHECK(!pthread_equal(heard_on, pthread_self()));
}

static void a_late_callback_hears_of_the_failure(void) {
    cl_event event = user_event();
    REQUIRE_CL(clSetUserEventStatus(event, -5));
    heard_count = 0;
    REQUIRE_CL(clSetEventCallback(event, CL_COMPLETE, hear, NULL));
    sem_wait(&heard_end);
    CHECK_EQ(heard[0], -5);
}

static void read_blocking(cl_event event, cl_int status, void *buffer) {
    (void)event, (void)status;
    heard[0] = (cl_int)first_word(buffer);
    sem_post(&heard_end);
}

static void a_completion_callback_may_block(void) {
    cl_mem buffer = gpu_buffer(&gpu, NULL, 4);
    cl_event gate = user_event();
    REQUIRE_CL(
        clSetEventCallback(marker_after(gpu.queue, gate), CL_COMPLETE, read_blocking, buffer));
    enqueue_add(gpu.queue, add, buffer, 1, 12);
    REQUIRE_CL(clSetUserEventStatus(gate, CL_COMPLETE));
    sem_wait(&heard_end);
    CHECK_EQ(heard[0], 12);
}

static char destroyed[8];

static void note_memory(cl_mem memory, void *letter) {
    (void)memory;
    destroyed[strlen(destroyed)] = *(const char *)letter;
}

static void note_context(cl_context context, void *letter) {
    (void)context;
    note_memory(NULL, letter);
}

static void destructors_wait_for_the_last_user(void) {
    cl_mem buffer = gpu_buffer(&gpu, NULL, 4);
    cl_event gate = user_event();
    REQUIRE_CL(clSetMemObjectDestructorCallback(buffer, note_memory, "b"));
    REQUIRE_CL(clSetMemObjectDestructorCallback(buffer, note_memory, "a"));
    marker_after(gpu.queue, gate);
    enqueue_add(gpu.queue, add, buffer, 1, 1);
    REQUIRE_CL(clReleaseMemObject(buffer));
    CHECK_TEXT(destroyed, "");
    REQUIRE_CL(clSetUserEventStatus(gate, CL_COMPLETE));
    REQUIRE_CL(clFinish(gpu.queue));
    CHECK_TEXT(destroyed, "ab");

    struct gpu other = gpu_open(NULL);
    buffer = gpu_buffer(&other, NULL, 4);
    REQUIRE_CL(clSetContextDestructorCallback(other.context, note_context, "c"));
    gpu_close(&other);
    CHECK_TEXT(destroyed, "ab");
    REQUIRE_CL(clReleaseMemObject(buffer));
    CHECK_TEXT(destroyed, "abc");
}

enum { THREADS = 8, LAUNCHES = 1250 };

static void *launch_many(void *total) {
    cl_command_queue queue = new_queue();
    cl_kernel mine = build_kernel(add_source, NULL);
    for (int i = 0; i < LAUNCHES / 2; i++) {
        cl_mem scratch = gpu_buffer(&gpu, NULL, 4 + i);
        enqueue_add(queue, mine, scratch, 1, 1);
        enqueue_add(i % 2 ? queue : gpu.queue, mine, total, 1, 1);
        REQUIRE_CL(clReleaseMemObject(scratch));
    }
    REQUIRE_CL(clFinish(queue));
    REQUIRE_CL(clReleaseKernel(mine));
    REQUIRE_CL(clReleaseCommandQueue(queue));
    return NULL;
}

static void threads_share_a_context(void) {
    cl_mem total = gpu_buffer(&gpu, NULL, 4);
    pthread_t threads[THREADS];
    for (int i = 0; i < THREADS; i++)
        REQUIRE(pthread_create(&threads[i], NULL, launch_many, total) == 0, "no thread");
    for (int i = 0; i < THREADS; i++)
        pthread_join(threads[i], NULL);
    CHECK_EQ(first_word(total), THREADS * (LAUNCHES / 2));
}

static size_t bytes_after_rounds(int rounds) {
    for (int i = 0; i < rounds; i++) {
        struct gpu other = gpu_open(NULL);
        cl_kernel kernel = CREATE(clCloneKernel(add, &created));
        cl_mem buffer = gpu_buffer(&gpu, NULL, 64);
        if (i % 50 == 0) {
            enqueue_add(gpu.queue, kernel, buffer, 16, 1);
            REQUIRE_CL(clFinish(gpu.queue));
        }
        REQUIRE_CL(clReleaseEvent(user_event()));
        REQUIRE_CL(clReleaseProgram(source_program(add_source)));
        REQUIRE_CL(clReleaseMemObject(buffer));
        REQUIRE_CL(clReleaseKernel(kernel));
        gpu_close(&other);
    }
    return mallinfo2().uordblks;
}

static void released_objects_leave_nothing_behind(void) {
    size_t before = bytes_after_rounds(1000), after = bytes_after_rounds(100000);
    CHECK_THAT(after < before + 16384, "the heap grew from %zu to %zu bytes", before, after);
}

int main(void) {
    gpu = gpu_open(NULL);
    add = build_kernel(add_source, NULL);
    sem_init(&heard_end, 0, 0);
    RUN(a_waiting_queue_holds_up_no_other);
    RUN(a_failed_event_fails_only_its_dependents);
    RUN(callbacks_come_in_order_off_the_callers_thread);
    RUN(a_late_callback_hears_of_the_failure);
    RUN(a_completion_callback_may_block);
    RUN(destructors_wait_for_the_last_user);
    RUN(threads_share_a_context);
    RUN(released_objects_leave_nothing_behind);
    return check_finish();
}

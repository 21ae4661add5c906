#include "host/api/command.h"

#include "host/driver/memory/reservation.h"

#include <pthread.h>

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t one_is_ready = PTHREAD_COND_INITIALIZER;
static pthread_cond_t event_ended = PTHREAD_COND_INITIALIZER;
static LIST_HEAD(, hd_queue) busy_queues;
static struct hd_range *host_writes; /* Of unfinished commands */
static size_t ready_count;           /* Including those that run */
static uint64_t last_sequence;
static bool any_worker, forked_in_command;

uint64_t hd_last_sequence(void) {
    pthread_mutex_lock(&lock);
    uint64_t sequence = last_sequence;
    pthread_mutex_unlock(&lock);
    return sequence;
}

bool hd_will_write(struct hd_range host_bytes) {
    pthread_mutex_lock(&lock);
    bool overlaps = hd_any_overlap(host_writes, &host_bytes, NULL);
    pthread_mutex_unlock(&lock);
    return overlaps;
}

cl_int hd_event_status(struct hd_event *event) {
    pthread_mutex_lock(&lock);
    cl_int status = event->status;
    pthread_mutex_unlock(&lock);
    return status;
}

/* ---- Changes of status, all with the lock held ---- */

/* Joins two skew heaps, each of which has its oldest command on top. */
static struct hd_event *merge(struct hd_event *a, struct hd_event *b) {
    struct hd_event *top = NULL, **place = &top;
    while (a && b) {
        struct hd_event *older = a->sequence < b->sequence ? a : b;
        b = older == a ? b : a;
        a = older->right;
        older->right = older->left;
        *place = older;
        place = &older->left;
    }
    *place = a ? a : b;
    return top;
}

static void offer_if_ready(struct hd_event *event) {
    if (event->ready || event->queue->first != event ||
        (event->unfinished_dependencies && !event->doomed))
        return;
    cl_device_id device = event->queue->device;
    event->ready = true;
    device->ready = merge(device->ready, event);
    if (!ready_count++)
        hd_note_devices_busy(true);
    pthread_cond_broadcast(&one_is_ready);
}

static void note_last_callback(struct hd_event *event) {
    event->last_callback = hd_last_posted();
    if (event->queue)
        event->queue->last_callback = event->last_callback;
}

/* Earliest status first, and for one status in the order that they were set. */
static void post_due_callbacks(struct hd_event *event) {
    for (cl_int status = CL_SUBMITTED; status >= CL_COMPLETE && status >= event->status; status--) {
        struct hd_callback *oldest = NULL, *callback;
        while ((callback = event->callbacks[status])) {
            event->callbacks[status] = callback->next;
            callback->next = oldest;
            oldest = callback;
        }
        while ((callback = oldest)) {
            oldest = callback->next;
            if (event->status < 0)
                callback->status = event->status;
            if (!event->queue)
                callback->kept = hd_keep_handle(event);
            hd_post_callback(callback);
            note_last_callback(event);
        }
    }
}

static void remove_first(struct hd_queue *queue) {
    struct hd_event *event = queue->first;
    if (event->host_bytes.end)
        hd_remove_range(&host_writes, &event->host_bytes);
    for (cl_uint i = 0; i < event->dependency_count; i++)
        LIST_REMOVE(&event->dependencies[i], siblings);
    queue->first = event->next;
    if (!queue->first) {
        queue->last = NULL;
        LIST_REMOVE(queue, busy);
    }
}

static void end(struct hd_event *event, cl_int status) {
    event->status = status;
    struct hd_dependency *dependency;
    LIST_FOREACH(dependency, &event->dependents, siblings) {
        dependency->command->unfinished_dependencies--;
        dependency->command->doomed |= status < 0;
        offer_if_ready(dependency->command);
    }
    if (event->waiting_callbacks)
        hd_note_waiting_callbacks(-event->waiting_callbacks);
    post_due_callbacks(event);
    pthread_cond_broadcast(&event_ended);
}

/* ---- Workers ---- */

static cl_int run(struct hd_event *event) {
    struct hd_device *device = &event->queue->device->driver;
    struct hd_error error = {0};
    struct hd_reservation reservation = {.device = device,
                                         .bos = event->work ? event->work->bos : NULL,
                                         .bo_count = event->work ? event->work->bo_count : 0};
    hd_reserve(&reservation);
    device->sequence = event->sequence;
    event->start_ns = device->time_ns;
    bool succeeded = forked_in_command
                         ? HD_ERROR(&error, "this process was forked during a command, and cannot "
                                            "use its devices; call clFinish before fork")
                         : !event->work || event->work->run(event->work, device, &error);
    device->time_ns += hd_transfer_ns(device, event->transfer);
    event->end_ns = device->time_ns;
    hd_end_reservation(&reservation);
    if (succeeded)
        return CL_COMPLETE;
    hd_report(event->object.context, &error);
    return CL_OUT_OF_RESOURCES;
}

/* Needs the lock, and releases it meanwhile. The command lets go of everything before anyone can
 * see that it has ended, so that a release after a wait destroys the object at once. */
static void carry_out(struct hd_event *event) {
    struct hd_queue *queue = event->queue;
    bool doomed = event->doomed;
    event->taken = true;
    if (!doomed) {
        event->status = CL_RUNNING;
        post_due_callbacks(event);
    }
    uint64_t posted_before = hd_last_posted();
    pthread_mutex_unlock(&lock);
    cl_int status = doomed ? CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST : run(event);
    if (event->work)
        event->work->dispose(event->work);
    pthread_mutex_lock(&lock);

    /* Destructors and reports of errors count as the command's callbacks. */
    if (hd_last_posted() != posted_before)
        queue->last_callback = hd_max(queue->last_callback, hd_last_posted());
    event->last_callback = queue->last_callback;
    remove_first(queue);
    if (queue->first)
        offer_if_ready(queue->first);
    end(event, status);
    for (cl_uint i = 0; i < event->dependency_count; i++)
        hd_drop(event->dependencies[i].event);
    hd_drop(event);
    if (!--ready_count)
        hd_note_devices_busy(false);
}

static void *work_for_ever(void *argument) {
    cl_device_id device = argument;
    hd_is_device_thread = true;
    pthread_mutex_lock(&lock);
    for (;;) {
        while (!device->ready)
            pthread_cond_wait(&one_is_ready, &lock);
        struct hd_event *oldest = device->ready;
        device->ready = merge(oldest->left, oldest->right);
        carry_out(oldest);
    }
    return NULL;
}

/* ---- The application's side ---- */

static void unlock_and_await_callbacks(uint64_t number) {
    pthread_mutex_unlock(&lock);
    hd_await_callbacks(number);
}

bool hd_end_user_event(struct hd_event *event, cl_int status) {
    pthread_mutex_lock(&lock);
    bool was_open = event->status > CL_COMPLETE;
    if (was_open)
        end(event, status);
    unlock_and_await_callbacks(event->last_callback);
    return was_open;
}

void hd_add_event_callback(struct hd_event *event, struct hd_callback *callback) {
    /* A user event that is released before it is set never calls back, and must not be kept. */
    if (event->queue)
        callback->kept = hd_keep_handle(event);
    pthread_mutex_lock(&lock);
    bool is_due = callback->status >= event->status;
    callback->next = event->callbacks[callback->status];
    event->callbacks[callback->status] = callback;
    post_due_callbacks(event);
    unlock_and_await_callbacks(is_due ? event->last_callback : 0);
}

static void await_end(struct hd_event *event) {
    if (event->status > CL_COMPLETE && hd_is_callback_thread()) {
        event->waiting_callbacks++;
        hd_note_waiting_callbacks(1);
    }
    while (event->status > CL_COMPLETE)
        pthread_cond_wait(&event_ended, &lock);
}

cl_int hd_wait(struct hd_event *const *events, cl_uint count) {
    cl_int status = CL_SUCCESS;
    uint64_t last_callback = 0;
    pthread_mutex_lock(&lock);
    for (cl_uint i = 0; i < count; i++) {
        await_end(events[i]);
        last_callback = hd_max(last_callback, events[i]->last_callback);
        if (events[i]->status < 0)
            status = CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST;
    }
    unlock_and_await_callbacks(last_callback);
    return status;
}

void hd_wait_for_queue(struct hd_queue *queue) {
    pthread_mutex_lock(&lock);
    struct hd_event *last = hd_hold(queue->last);
    if (last)
        await_end(last);
    unlock_and_await_callbacks(queue->last_callback);
    hd_drop(last);
}

static void append(struct hd_queue *queue, struct hd_event *event) {
    event->sequence = ++last_sequence;
    if (event->host_bytes.end)
        hd_add_range(&host_writes, &event->host_bytes);
    for (cl_uint i = 0; i < event->dependency_count; i++) {
        struct hd_event *awaited = hd_hold(event->dependencies[i].event);
        LIST_INSERT_HEAD(&awaited->dependents, &event->dependencies[i], siblings);
        event->unfinished_dependencies += awaited->status > CL_COMPLETE;
        event->doomed |= awaited->status < 0;
    }
    if (queue->last) {
        queue->last->next = event;
    } else {
        queue->first = event;
        LIST_INSERT_HEAD(&busy_queues, queue, busy);
    }
    queue->last = event;
    offer_if_ready(event);
}

static cl_int schedule(struct hd_event *event, const struct hd_command *command) {
    event->transfer = command->transfer;
    event->host_bytes = command->host_bytes;
    event->dependency_count = command->wait_count;
    if (command->wait_count &&
        !(event->dependencies = calloc(command->wait_count, sizeof *event->dependencies)))
        return HD_OUT_OF_MEMORY;
    for (cl_uint i = 0; i < command->wait_count; i++) {
        event->dependencies[i].command = event;
        if (HD_FIND(event->dependencies[i].event, command->waits[i], HD_EVENT))
            return CL_INVALID_EVENT_WAIT_LIST;
    }
    cl_device_id device = command->queue->device;
    pthread_mutex_lock(&lock);
    bool started = device->has_worker || hd_start_thread(work_for_ever, device);
    if (started) {
        any_worker = device->has_worker = true;
        append(command->queue, hd_hold(event));
    }
    pthread_mutex_unlock(&lock);
    return started ? CL_SUCCESS : HD_OUT_OF_MEMORY;
}

cl_int hd_submit(const struct hd_command *command, struct hd_work *work) {
    struct hd_event *event = hd_create_event(command->queue, command->type);
    if (event)
        event->work = work;
    cl_int status = event ? schedule(event, command) : HD_OUT_OF_MEMORY;
    if (status && work)
        work->dispose(work);
    if (!status && command->blocking && hd_wait(&event, 1) != CL_SUCCESS)
        status = hd_event_status(event);
    if (command->event && !status)
        *command->event = hd_handle(event);
    else
        hd_let_handle_go(event);
    return status;
}

/* ---- Forks ---- */

static void before_fork(void) {
    pthread_mutex_lock(&lock);
}

static void after_fork(void) {
    pthread_mutex_unlock(&lock);
}

/* The child has no workers, and leaves unfinished commands to its parent. */
static void start_afresh_after_fork(void) {
    for (struct hd_queue *queue; (queue = LIST_FIRST(&busy_queues));) {
        forked_in_command |= queue->first->taken;
        queue->first->status = CL_OUT_OF_RESOURCES;
        remove_first(queue);
    }
    cl_platform_id platform = any_worker ? hd_platform() : NULL;
    for (cl_uint i = 0; platform && i < platform->device_count; i++) {
        platform->devices[i]->has_worker = false;
        platform->devices[i]->ready = NULL;
    }
    ready_count = 0;
    pthread_cond_init(&one_is_ready, NULL);
    pthread_cond_init(&event_ended, NULL);
    after_fork();
}

__attribute__((constructor)) static void watch_forks(void) {
    pthread_atfork(before_fork, after_fork, start_afresh_after_fork);
}

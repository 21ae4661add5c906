#include "host/api/command.h"

#include "host/driver/reservation.h"

#include <pthread.h>
#include <signal.h>

struct hd_listener {
    struct hd_listener *next;
    cl_int status;
    hd_event_callback callback;
    void *user_data;
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t may_be_ready = PTHREAD_COND_INITIALIZER;
static pthread_cond_t event_ended = PTHREAD_COND_INITIALIZER;
static cl_command_queue busy_queues;
static uint64_t last_ticket;
static bool any_worker, forked_in_command;
static _Thread_local cl_device_id own_device; /* Of a worker */

uint64_t hd_last_ticket(void) {
    pthread_mutex_lock(&lock);
    uint64_t ticket = last_ticket;
    pthread_mutex_unlock(&lock);
    return ticket;
}

cl_int hd_event_status(cl_event event) {
    pthread_mutex_lock(&lock);
    cl_int status = event->status;
    pthread_mutex_unlock(&lock);
    return status;
}

/* Calls the listeners whose status has come, earliest status first. Entered with the lock held,
 * and releases it. */
static void unlock_and_notify(cl_event event) {
    cl_int status = event->status;
    struct hd_listener *due = NULL, **end = &due;
    while (event->listeners && event->listeners->status >= status) {
        *end = event->listeners;
        end = &event->listeners->next;
        event->listeners = *end;
    }
    *end = NULL;
    /* A callback may release the last reference. */
    cl_event held = due ? hd_hold(event) : NULL;
    pthread_mutex_unlock(&lock);
    while (due) {
        struct hd_listener *listener = due;
        due = listener->next;
        listener->callback(event, status < 0 ? status : listener->status, listener->user_data);
        free(listener);
    }
    hd_drop(held);
}

cl_int hd_listen(cl_event event, cl_int status, hd_event_callback callback, void *user_data) {
    struct hd_listener *listener = malloc(sizeof *listener);
    if (!listener)
        return HD_OUT_OF_MEMORY;
    pthread_mutex_lock(&lock);
    struct hd_listener **place = &event->listeners;
    while (*place && (*place)->status >= status)
        place = &(*place)->next;
    *listener = (struct hd_listener){*place, status, callback, user_data};
    *place = listener;
    unlock_and_notify(event);
    return CL_SUCCESS;
}

void hd_forget_listeners(cl_event event) {
    while (event->listeners) {
        struct hd_listener *listener = event->listeners;
        event->listeners = listener->next;
        free(listener);
    }
}

static void remove_first(cl_command_queue queue) {
    queue->first = queue->first->next;
    if (queue->first)
        return;
    queue->last = NULL;
    cl_command_queue *place = &busy_queues;
    while (*place != queue)
        place = &(*place)->next_busy;
    *place = queue->next_busy;
}

bool hd_set_status(cl_event event, cl_int status) {
    pthread_mutex_lock(&lock);
    if (event->status <= CL_COMPLETE) {
        pthread_mutex_unlock(&lock);
        return false;
    }
    event->status = status;
    if (status <= CL_COMPLETE) {
        if (event->queue)
            remove_first(event->queue);
        pthread_cond_broadcast(&event_ended);
        pthread_cond_broadcast(&may_be_ready);
    }
    unlock_and_notify(event);
    return true;
}

/* The status of several events as one: failed if any has, else that of the least advanced. */
static cl_int joint_status(const cl_event *events, cl_uint count) {
    cl_int status = CL_COMPLETE;
    for (cl_uint i = 0; i < count; i++) {
        if (events[i]->status < 0)
            return CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST;
        if (events[i]->status > status)
            status = events[i]->status;
    }
    return status;
}

static cl_event oldest_ready(void) {
    cl_event oldest = NULL;
    for (cl_command_queue queue = busy_queues; queue; queue = queue->next_busy) {
        cl_event event = queue->first;
        if (queue->device == own_device && !event->taken &&
            (!oldest || event->ticket < oldest->ticket) &&
            joint_status(event->waits, event->wait_count) <= CL_COMPLETE)
            oldest = event;
    }
    return oldest;
}

static cl_int run(cl_event event) {
    struct hd_device *device = &event->queue->device->driver;
    struct hd_error error = {0};
    hd_set_status(event, CL_RUNNING);
    struct hd_reservation reservation = {.device = device,
                                         .storages = event->work ? event->work->storages : NULL,
                                         .storage_count =
                                             event->work ? event->work->storage_count : 0};
    hd_reserve(&reservation);
    device->ticket = event->ticket;
    event->start_ns = device->time_ns;
    bool succeeded = forked_in_command
                         ? HD_ERROR(&error, "this process was forked during a command, and cannot "
                                            "use its devices; call clFinish before fork")
                         : !event->work || event->work->run(event->work, device, &error);
    event->end_ns = device->time_ns;
    hd_end_reservation(&reservation);
    if (succeeded)
        return CL_COMPLETE;
    hd_report(event->object.context, &error);
    return CL_OUT_OF_RESOURCES;
}

/* Runs one command, or else sleeps until one may be ready. Needs the lock, and releases it
 * meanwhile. */
static void work(void) {
    cl_event event = oldest_ready();
    if (!event) {
        pthread_cond_wait(&may_be_ready, &lock);
        return;
    }
    event->taken = true;
    cl_int status = joint_status(event->waits, event->wait_count);
    pthread_mutex_unlock(&lock);

    if (status == CL_COMPLETE)
        status = run(event);
    /* First let go, so that whoever waits for the event finds its objects unused. */
    if (event->work)
        event->work->dispose(event->work);
    for (cl_uint i = 0; i < event->wait_count; i++)
        hd_drop(event->waits[i]);
    hd_set_status(event, status);
    hd_drop(event);
    pthread_mutex_lock(&lock);
}

static void *work_for_ever(void *device) {
    pthread_setname_np(pthread_self(), "heddle");
    own_device = device;
    pthread_mutex_lock(&lock);
    for (;;)
        work();
    return NULL;
}

/* A callback that blocks would wait for its own thread, so that thread goes on working. */
static void await_progress(void) {
    if (own_device)
        work();
    else
        pthread_cond_wait(&event_ended, &lock);
}

cl_int hd_wait(const cl_event *events, cl_uint count) {
    pthread_mutex_lock(&lock);
    for (cl_uint i = 0; i < count; i++)
        while (events[i]->status > CL_COMPLETE)
            await_progress();
    cl_int status = joint_status(events, count);
    pthread_mutex_unlock(&lock);
    return status;
}

void hd_wait_for_queue(cl_command_queue queue) {
    pthread_mutex_lock(&lock);
    uint64_t ticket = last_ticket;
    while (queue->first && queue->first->ticket <= ticket)
        await_progress();
    pthread_mutex_unlock(&lock);
}

static void before_fork(void) {
    pthread_mutex_lock(&lock);
}

static void after_fork(void) {
    pthread_mutex_unlock(&lock);
}

/* The child has no workers, and leaves unfinished commands to its parent. */
static void start_afresh_after_fork(void) {
    while (busy_queues) {
        forked_in_command |= busy_queues->first->taken;
        busy_queues->first->status = CL_OUT_OF_RESOURCES;
        remove_first(busy_queues);
    }
    cl_platform_id platform = any_worker ? hd_platform() : NULL;
    for (cl_uint i = 0; platform && i < platform->device_count; i++)
        platform->devices[i]->has_worker = false;
    own_device = NULL;
    pthread_cond_init(&may_be_ready, NULL);
    pthread_cond_init(&event_ended, NULL);
    after_fork();
}

__attribute__((constructor)) static void watch_forks(void) {
    pthread_atfork(before_fork, after_fork, start_afresh_after_fork);
}

/* A worker takes none of the application's signals. Called with the lock held. */
static bool start_worker(cl_device_id device) {
    if (device->has_worker)
        return true;
    sigset_t all, previous;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &previous);
    pthread_t thread;
    device->has_worker = pthread_create(&thread, NULL, work_for_ever, device) == 0;
    pthread_sigmask(SIG_SETMASK, &previous, NULL);
    if (device->has_worker)
        pthread_detach(thread);
    any_worker |= device->has_worker;
    return device->has_worker;
}

static void append(cl_command_queue queue, cl_event event) {
    event->ticket = ++last_ticket;
    if (queue->last) {
        queue->last->next = event;
    } else {
        queue->first = event;
        queue->next_busy = busy_queues;
        busy_queues = queue;
    }
    queue->last = event;
    pthread_cond_broadcast(&may_be_ready);
}

static bool schedule(cl_event event, const struct hd_command *command) {
    if (command->wait_count && !(event->waits = calloc(command->wait_count, sizeof(cl_event))))
        return false;
    pthread_mutex_lock(&lock);
    bool started = start_worker(command->queue->device);
    if (started) {
        for (; event->wait_count < command->wait_count; event->wait_count++)
            event->waits[event->wait_count] = hd_hold(command->waits[event->wait_count]);
        append(command->queue, hd_hold(event));
    }
    pthread_mutex_unlock(&lock);
    return started;
}

cl_int hd_submit(const struct hd_command *command, struct hd_work *work) {
    cl_event event = hd_create_event(command->queue->object.context, command->queue, command->type);
    if (event)
        event->work = work;
    if (!event || !schedule(event, command)) {
        if (work)
            work->dispose(work);
        hd_drop(event);
        return HD_OUT_OF_MEMORY;
    }
    cl_int status = CL_SUCCESS;
    if (command->blocking && hd_wait(&event, 1) != CL_SUCCESS)
        status = hd_event_status(event);
    if (command->event && !status)
        *command->event = event;
    else
        hd_release(event, HD_EVENT);
    return status;
}

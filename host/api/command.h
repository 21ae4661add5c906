/* Queues, events, and the threads that run their commands.
 *
 * Each device has a thread, which runs the commands of its queues, the oldest that is ready
 * first. One lock in scheduler.c guards the fields marked below. The application's callbacks
 * run with no lock held. */
#ifndef HEDDLE_API_COMMAND_H
#define HEDDLE_API_COMMAND_H

#include "host/api/context.h"

struct _cl_command_queue {
    struct hd_object object;
    cl_device_id device;
    cl_command_queue_properties flags;
    struct hd_bytes properties;

    /* Guarded */
    cl_event first, last; /* Unfinished commands */
    cl_command_queue next_busy;
};

/* What a command does. It heads a larger structure from malloc. */
struct hd_work {
    bool (*run)(struct hd_work *, struct hd_device *, struct hd_error *);
    void (*dispose)(struct hd_work *);  /* Frees the whole structure */
    struct hd_storage *const *storages; /* All that `run` touches; some may be NULL. */
    size_t storage_count;
};

typedef void(CL_CALLBACK *hd_event_callback)(cl_event, cl_int, void *);

struct _cl_event {
    struct hd_object object;
    cl_command_queue queue; /* Held; NULL for a user event */
    cl_command_type type;
    struct hd_work *work;
    cl_event *waits; /* Held until the command ends */
    cl_uint wait_count;
    cl_ulong start_ns, end_ns; /* Valid once complete */

    /* Guarded */
    cl_int status;
    uint64_t ticket;
    bool taken; /* By its worker */
    cl_event next;
    struct hd_listener *listeners;
};

/* The parameters that every clEnqueue call has. */
struct hd_command {
    cl_command_queue queue;
    cl_command_type type;
    cl_uint wait_count;
    const cl_event *waits;
    cl_event *event;
    bool blocking;
};

/* Gathers them by the names that OpenCL's headers give them. */
#define HD_COMMAND(type, blocking)                                                                 \
    {command_queue, CL_COMMAND_##type, num_events_in_wait_list, event_wait_list, event, blocking}

cl_int hd_check_command(const struct hd_command *command);

/* Queues a checked command, and takes `work` over even when it fails. NULL work does nothing. */
cl_int hd_submit(const struct hd_command *command, struct hd_work *work);

/* Commands are numbered as they are queued. This is the newest number. */
uint64_t hd_last_ticket(void);

cl_event hd_create_event(cl_context context, cl_command_queue queue, cl_command_type type);
cl_int hd_event_status(cl_event event);

/* Returns false when the event had ended before. */
bool hd_set_status(cl_event event, cl_int status);
cl_int hd_listen(cl_event event, cl_int status, hd_event_callback callback, void *user_data);
void hd_forget_listeners(cl_event event);

/* These block. */
cl_int hd_wait(const cl_event *events, cl_uint count);
void hd_wait_for_queue(cl_command_queue queue);

#endif

/* Queues, events, and the threads that run their commands.
 *
 * Each device has a thread, which runs the commands of its queues, the oldest that is ready
 * first. One lock in scheduler.c guards the fields marked below. */
#ifndef HEDDLE_API_COMMAND_H
#define HEDDLE_API_COMMAND_H

#include "host/api/context.h"
#include "host/api/ranges.h"
#include "host/driver/memory/transfer_time.h"

#include <sys/queue.h>

struct hd_queue {
    struct hd_object object;
    cl_device_id device;
    cl_command_queue_properties flags;
    struct hd_bytes properties;

    /* Guarded */
    struct hd_event *first, *last; /* Unfinished commands */
    LIST_ENTRY(hd_queue) busy;     /* Among the queues that have some */
    uint64_t last_callback;        /* The number of the last that its commands have posted */
};

/* What a command does. It heads a larger structure from malloc. */
struct hd_work {
    bool (*run)(struct hd_work *, struct hd_device *, struct hd_error *);
    void (*dispose)(struct hd_work *);   /* Frees the whole structure */
    struct hd_buffer_object *const *bos; /* All that `run` touches; some may be NULL. */
    size_t bo_count;
};

/* An entry of a wait list. */
struct hd_dependency {
    struct hd_event *event; /* Held until the command ends */
    struct hd_event *command;
    LIST_ENTRY(hd_dependency) siblings;
};

struct hd_event {
    struct hd_object object;
    struct hd_queue *queue; /* NULL for a user event */
    cl_command_type type;
    struct hd_work *work;
    struct hd_dependency *dependencies;
    cl_uint dependency_count;
    struct hd_transfer transfer; /* As in hd_command */
    cl_ulong start_ns, end_ns;   /* Valid once complete */

    /* Guarded */
    cl_int status;
    uint64_t sequence;
    struct hd_event *next; /* In its queue */
    LIST_HEAD(, hd_dependency) dependents;
    cl_uint unfinished_dependencies;
    bool doomed;                                     /* A dependency has failed. */
    bool ready, taken;                               /* For its worker, and by it */
    struct hd_event *left, *right;                   /* In its device's heap of ready commands */
    struct hd_range host_bytes;                      /* As in hd_command */
    struct hd_callback *callbacks[CL_SUBMITTED + 1]; /* For each status, newest first */
    uint64_t last_callback; /* The last posted for it, or for its queue before it ended */
    int waiting_callbacks;  /* That are blocked until it ends */
};

struct hd_command {
    /* The parameters that every clEnqueue call has */
    cl_command_queue queue_handle;
    cl_command_type type;
    cl_uint wait_count;
    const cl_event *waits;
    cl_event *event;
    bool blocking;

    /* Set by hd_validate_command */
    struct hd_queue *queue;
    bool awaits_host; /* The wait list has a user event that is not set. */

    struct hd_transfer transfer; /* What takes its time, apart from a kernel's cycles */
    struct hd_range host_bytes;  /* The addresses of the host's memory that it writes */
};

/* Gathers the parameters by the names that OpenCL's headers give them. */
#define HD_COMMAND(name, blocks)                                                                   \
    {.queue_handle = command_queue,                                                                \
     .type = CL_COMMAND_##name,                                                                    \
     .wait_count = num_events_in_wait_list,                                                        \
     .waits = event_wait_list,                                                                     \
     .event = event,                                                                               \
     .blocking = blocks}

cl_int hd_validate_command(struct hd_command *command);

/* Queues a checked command, and takes `work` over even when it fails. NULL work does nothing. */
cl_int hd_submit(const struct hd_command *command, struct hd_work *work);

/* Commands are numbered as they are queued. This is the newest number. */
uint64_t hd_last_sequence(void);

/* Whether an unfinished command writes some of this memory of the host's. */
bool hd_will_write(struct hd_range host_bytes);

/* The parent is the queue, or a user event's context. */
struct hd_event *hd_create_event(void *parent, cl_command_type type);
cl_int hd_event_status(struct hd_event *event);

/* These block, also for the callbacks that have come due. */
bool hd_end_user_event(struct hd_event *event, cl_int status); /* False if it had ended before */
void hd_add_event_callback(struct hd_event *event, struct hd_callback *callback);
cl_int hd_wait(struct hd_event *const *events, cl_uint count);
void hd_wait_for_queue(struct hd_queue *queue);

#endif

/* Calls into the application. They are made with no lock held, and never by a device's thread, so
 * commands go on whatever a callback does. */
#ifndef HEDDLE_API_CALLBACK_H
#define HEDDLE_API_CALLBACK_H

#include "host/base/opencl.h"

#include <stdbool.h>

/* The priority of a constructor that guards a lock across fork, if the scheduler takes that lock
 * while it has its own. Handlers that were registered earlier lock later. */
#define HD_INNER_LOCK 101

enum hd_callback_kind {
    HD_ON_EVENT,
    HD_ON_BUILD,
    HD_ON_ERROR,
    HD_ON_MEMORY_GONE,
    HD_ON_CONTEXT_GONE,
};

typedef void(CL_CALLBACK *hd_event_callback)(cl_event, cl_int, void *);
typedef void(CL_CALLBACK *hd_build_callback)(cl_program, void *);
typedef void(CL_CALLBACK *hd_error_callback)(const char *, const void *, size_t, void *);

struct hd_callback {
    enum hd_callback_kind kind;
    union {
        hd_event_callback event;
        hd_build_callback build;
        hd_error_callback error;
        void(CL_CALLBACK *memory)(cl_mem, void *);
        void(CL_CALLBACK *context)(cl_context, void *);
        void (*any)(void);
    } function;
    void *handle, *user_data;
    cl_int status;
    char *text; /* From malloc */
    void *kept; /* An object from hd_keep_handle, or NULL */

    struct hd_callback *next;
    uint64_t number;
    bool set_aside; /* It has run for so long that later ones need not wait for it. */
};

/* A copy for the two functions below, which free it and what it owns. May return NULL. */
struct hd_callback *hd_new_callback(struct hd_callback callback);

/* Leaves it to the callback thread, which takes them in order. */
void hd_post_callback(struct hd_callback *callback);

/* Calls it on this thread, unless that is a device's. */
void hd_call_back(struct hd_callback *callback);

/* Posted callbacks are numbered from 1. This is the last that this thread has posted. */
uint64_t hd_last_posted(void);

/* Blocks until the callbacks up to this number have returned, or one seems to wait for the caller.
 * Returns at once on a callback thread. */
void hd_await_callbacks(uint64_t number);

/* A callback that waits for an event may need a later callback to set it. The scheduler tells of
 * such waits, and of whether any command can run, so that another thread can take over then. */
bool hd_is_callback_thread(void);
void hd_note_waiting_callbacks(int change);
void hd_note_devices_busy(bool busy);

/* Starts a thread of the driver's own, which takes none of the application's signals. */
bool hd_start_thread(void *(*function)(void *), void *argument);
extern _Thread_local bool hd_is_device_thread;

#endif

/* What the objects that an application creates have in common.
 *
 * A handle is not the object's address. It is valid while the application has a reference to the
 * object, or can still come by the handle: from a child object, or in a callback. That depends on
 * the application's calls alone. The object lives on until commands have finished with it. */
#ifndef HEDDLE_API_OBJECT_H
#define HEDDLE_API_OBJECT_H

#include "host/api/call.h"
#include "host/api/callback.h"
#include "host/api/handle.h"

#include <stdatomic.h>

enum hd_kind { HD_CONTEXT, HD_QUEUE, HD_MEMORY, HD_SAMPLER, HD_PROGRAM, HD_KERNEL, HD_EVENT };

struct hd_object {
    void *handle;
    enum hd_kind kind;
    atomic_uint references; /* The application's */
    unsigned handle_users;  /* Those, children with valid handles, and callbacks to come */
    atomic_uint holds;      /* A valid handle, children, commands and calls */
    /* A kernel's program, an event's queue, a sub-buffer's buffer, or else the context */
    struct hd_object *parent;
    struct hd_context *context; /* A context's is itself. */
    void (*destroy)(void *object);
    _Atomic(struct hd_callback *) destructors; /* Newest first */
};

/* A zeroed object with one reference, or NULL. `destroy` frees its parts. */
void *hd_create(size_t size, enum hd_kind kind, void *parent, void (*destroy)(void *));

/* Gives a new object another parent in its context. Fails if that has just been released. */
bool hd_set_parent(void *object, void *parent);

/* As hd_result, with the handle of an object that may be half built or NULL. */
void *hd_finish(void *object, cl_int status, cl_int *errcode_ret);

static inline void *hd_handle(const void *object) {
    return object ? ((const struct hd_object *)object)->handle : NULL;
}

/* The object, held until the call returns, or NULL. Any value is safe as a handle. */
void *hd_lookup(const void *handle, enum hd_kind kind);

/* Sets `object` to that, and evaluates to the call's status. HD_FIND_IN also demands a context. */
#define HD_FIND(object, handle, kind)                                                              \
    (((object) = hd_lookup(handle, kind)) ? CL_SUCCESS : hd_invalid(handle, kind))
#define HD_FIND_IN(object, handle, kind, context)                                                  \
    (((object) = hd_lookup(handle, kind)) ? hd_validate_context(object, context)                   \
                                          : hd_invalid(handle, kind))

/* Explains the error for a handle that stands for no such object, and returns its code. */
cl_int hd_explain_handle(const void *handle, enum hd_kind kind);
cl_int hd_validate_context(const void *object, const struct hd_context *context);

/* The same, in a form that shows an analyzer that the code is never CL_SUCCESS. */
static inline cl_int hd_invalid(const void *handle, enum hd_kind kind) {
    cl_int code = hd_explain_handle(handle, kind);
    return code ? code : CL_INVALID_VALUE;
}

/* The driver's own references. Both accept NULL. Dropping may call the application. */
void *hd_hold(void *object);
void hd_drop(void *object);

/* Keeps the handle valid, and returns the object; or NULL if it is too late for that. */
void *hd_keep_handle(void *object);
void hd_let_handle_go(void *object);

cl_int hd_retain(const void *handle, enum hd_kind kind);
cl_int hd_release(const void *handle, enum hd_kind kind);

cl_int hd_add_destructor(const void *handle, enum hd_kind kind, struct hd_callback destructor);

#endif

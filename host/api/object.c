#include "host/api/object.h"

#include <pthread.h>
#include <search.h>

#define KIND(name, code) {name, #code, code}
static const struct {
    const char *name, *invalid_name;
    cl_int invalid;
} kinds[] = {
    [HD_CONTEXT] = KIND("a context", CL_INVALID_CONTEXT),
    [HD_QUEUE] = KIND("a command queue", CL_INVALID_COMMAND_QUEUE),
    [HD_MEMORY] = KIND("a memory object", CL_INVALID_MEM_OBJECT),
    [HD_SAMPLER] = KIND("a sampler", CL_INVALID_SAMPLER),
    [HD_PROGRAM] = KIND("a program", CL_INVALID_PROGRAM),
    [HD_KERNEL] = KIND("a kernel", CL_INVALID_KERNEL),
    [HD_EVENT] = KIND("an event", CL_INVALID_EVENT),
};

/* A tree of the objects whose handles are valid. The lock also guards their `handle_users`. */
static pthread_mutex_t registry_lock = PTHREAD_MUTEX_INITIALIZER;
static void *registry;

static void lock_registry(void) {
    pthread_mutex_lock(&registry_lock);
}

static void unlock_registry(void) {
    pthread_mutex_unlock(&registry_lock);
}

/* A child must not inherit the lock from a thread that it does not have. */
__attribute__((constructor(HD_INNER_LOCK))) static void watch_forks(void) {
    pthread_atfork(lock_registry, unlock_registry, unlock_registry);
}

static int compare_handles(const void *a, const void *b) {
    uintptr_t first = (uintptr_t)hd_handle(a), second = (uintptr_t)hd_handle(b);
    return (first > second) - (first < second);
}

void *hd_create(size_t size, enum hd_kind kind, void *parent, void (*destroy)(void *)) {
    struct hd_object *object = calloc(1, size);
    if (!object)
        return NULL;
    *object = (struct hd_object){.kind = kind,
                                 .references = 1,
                                 .handle_users = 1,
                                 .holds = 1,
                                 .parent = parent,
                                 .destroy = destroy};
    object->context = parent ? object->parent->context : (struct hd_context *)object;
    lock_registry();
    bool registered = (!parent || object->parent->handle_users) &&
                      (object->handle = hd_new_handle()) &&
                      tsearch(object, &registry, compare_handles);
    if (registered && parent)
        object->parent->handle_users++;
    unlock_registry();
    if (!registered) {
        free(object);
        return NULL;
    }
    hd_hold(parent);
    return object;
}

bool hd_set_parent(void *object, void *parent) {
    struct hd_object *child = object, *old = child->parent;
    if (!hd_keep_handle(parent))
        return false;
    child->parent = hd_hold(parent);
    hd_let_handle_go(old);
    hd_drop(old);
    return true;
}

void *hd_finish(void *object, cl_int status, cl_int *errcode_ret) {
    void *handle = hd_result(hd_handle(object), status, errcode_ret);
    if (status != CL_SUCCESS)
        hd_let_handle_go(object);
    return handle;
}

void *hd_lookup(const void *handle, enum hd_kind kind) {
    struct hd_object key = {.handle = (void *)handle};
    lock_registry();
    struct hd_object **found = tfind(&key, &registry, compare_handles);
    bool held = found && (*found)->kind == kind && hd_drop_on_return(*found);
    void *object = held ? hd_hold(*found) : NULL;
    unlock_registry();
    return object;
}

cl_int hd_explain_handle(const void *handle, enum hd_kind kind) {
    hd_explain(kinds[kind].invalid_name, "%p is not %s, or has been released", handle,
               kinds[kind].name);
    return kinds[kind].invalid;
}

cl_int hd_validate_context(const void *object, const struct hd_context *context) {
    const struct hd_object *header = object;
    if (header->context != context)
        return HD_FAIL(CL_INVALID_CONTEXT, "%p is %s of another context", header->handle,
                       kinds[header->kind].name);
    return CL_SUCCESS;
}

void *hd_hold(void *object) {
    if (object)
        atomic_fetch_add(&((struct hd_object *)object)->holds, 1);
    return object;
}

void hd_drop(void *object) {
    for (struct hd_object *dropped = object, *parent;
         dropped && atomic_fetch_sub(&dropped->holds, 1) == 1; dropped = parent) {
        struct hd_callback *destructor = atomic_load(&dropped->destructors);
        parent = dropped->parent;
        dropped->destroy(dropped);
        free(dropped);
        for (struct hd_callback *older; destructor; destructor = older) {
            older = destructor->next;
            hd_call_back(destructor);
        }
    }
}

void *hd_keep_handle(void *object) {
    struct hd_object *header = object;
    lock_registry();
    bool valid = header->handle_users != 0;
    header->handle_users += valid;
    unlock_registry();
    return valid ? object : NULL;
}

void hd_let_handle_go(void *object) {
    struct hd_object *header = object;
    lock_registry();
    bool was_last = header && header->handle_users == 1;
    for (struct hd_object *next = header; next && --next->handle_users == 0; next = next->parent) {
        tdelete(next, &registry, compare_handles);
        /* Its child still holds a parent, so this is never the last hold. */
        if (next != header)
            atomic_fetch_sub(&next->holds, 1);
    }
    unlock_registry();
    if (was_last)
        hd_drop(object);
}

cl_int hd_retain(const void *handle, enum hd_kind kind) {
    struct hd_object *object = hd_lookup(handle, kind);
    if (!object || !hd_keep_handle(object))
        return hd_invalid(handle, kind);
    atomic_fetch_add(&object->references, 1);
    return CL_SUCCESS;
}

cl_int hd_release(const void *handle, enum hd_kind kind) {
    struct hd_object *object = hd_lookup(handle, kind);
    unsigned old = object ? atomic_load(&object->references) : 0;
    while (old && !atomic_compare_exchange_weak(&object->references, &old, old - 1)) {
    }
    if (!old)
        return hd_invalid(handle, kind);
    hd_let_handle_go(object);
    return CL_SUCCESS;
}

cl_int hd_add_destructor(const void *handle, enum hd_kind kind, struct hd_callback destructor) {
    struct hd_object *object = hd_lookup(handle, kind);
    if (!object)
        return hd_invalid(handle, kind);
    if (!destructor.function.any)
        return HD_FAIL(CL_INVALID_VALUE, "the callback is NULL");
    destructor.handle = object->handle;
    struct hd_callback *added = hd_new_callback(destructor);
    if (!added)
        return HD_OUT_OF_MEMORY;
    added->next = atomic_exchange(&object->destructors, added);
    return CL_SUCCESS;
}

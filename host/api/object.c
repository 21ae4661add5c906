#include "host/api/object.h"

#include "host/base/settings.h"

#include <dlfcn.h>
#include <execinfo.h>
#include <pthread.h>
#include <search.h>
#include <stdarg.h>
#include <stdio.h>

struct hd_destructor {
    struct hd_destructor *older;
    union hd_destructor_function function;
    void *user_data;
};

#define KIND(name, code) {name, #code, code}
static const struct {
    const char *name, *invalid_name;
    cl_int invalid;
} kinds[] = {
    [HD_PLATFORM] = KIND("platform", CL_INVALID_PLATFORM),
    [HD_DEVICE] = KIND("device", CL_INVALID_DEVICE),
    [HD_CONTEXT] = KIND("context", CL_INVALID_CONTEXT),
    [HD_QUEUE] = KIND("command queue", CL_INVALID_COMMAND_QUEUE),
    [HD_MEMORY] = KIND("memory object", CL_INVALID_MEM_OBJECT),
    [HD_SAMPLER] = KIND("sampler", CL_INVALID_SAMPLER),
    [HD_PROGRAM] = KIND("program", CL_INVALID_PROGRAM),
    [HD_KERNEL] = KIND("kernel", CL_INVALID_KERNEL),
    [HD_EVENT] = KIND("event", CL_INVALID_EVENT),
};

static pthread_mutex_t registry_lock = PTHREAD_MUTEX_INITIALIZER;
static void *registry;
static uint64_t last_id;

static void lock_registry(void) {
    pthread_mutex_lock(&registry_lock);
}

static void unlock_registry(void) {
    pthread_mutex_unlock(&registry_lock);
}

/* A child must not inherit the lock from a thread that it does not have. */
__attribute__((constructor)) static void watch_forks(void) {
    pthread_atfork(lock_registry, unlock_registry, unlock_registry);
}

static int compare_addresses(const void *a, const void *b) {
    return ((uintptr_t)a > (uintptr_t)b) - ((uintptr_t)a < (uintptr_t)b);
}

void *hd_create(size_t size, enum hd_kind kind, cl_context context, void (*destroy)(void *)) {
    struct hd_object *object = calloc(1, size);
    if (!object)
        return NULL;
    *object = (struct hd_object){.dispatch = &hd_dispatch,
                                 .kind = kind,
                                 .references = 1,
                                 .holds = 1,
                                 .context = context,
                                 .destroy = destroy};
    lock_registry();
    object->id = ++last_id;
    bool registered = tsearch(object, &registry, compare_addresses) != NULL;
    unlock_registry();
    if (!registered) {
        free(object);
        return NULL;
    }
    hd_hold(context);
    return object;
}

bool hd_is(const void *handle, enum hd_kind kind) {
    const struct hd_object *object = handle;
    lock_registry();
    bool valid = object && tfind(object, &registry, compare_addresses) && object->kind == kind;
    unlock_registry();
    return valid;
}

static cl_int refuse_handle(const void *handle, enum hd_kind kind) {
    hd_explain(kinds[kind].invalid_name, "%p is not a %s, or has been released", handle,
               kinds[kind].name);
    return kinds[kind].invalid;
}

cl_int hd_check(const void *handle, enum hd_kind kind) {
    return hd_is(handle, kind) ? CL_SUCCESS : refuse_handle(handle, kind);
}

cl_int hd_check_in(const void *handle, enum hd_kind kind, cl_context context) {
    if (!hd_is(handle, kind))
        return refuse_handle(handle, kind);
    if (((const struct hd_object *)handle)->context != context)
        return HD_FAIL(CL_INVALID_CONTEXT, "the %s belongs to another context", kinds[kind].name);
    return CL_SUCCESS;
}

void *hd_hold(void *object) {
    if (object)
        atomic_fetch_add(&((struct hd_object *)object)->holds, 1);
    return object;
}

/* Adds `step` to a count unless that has reached zero. */
static bool step_unless_zero(atomic_uint *count, int step) {
    unsigned old = atomic_load(count);
    while (old && !atomic_compare_exchange_weak(count, &old, old + (unsigned)step)) {
    }
    return old != 0;
}

bool hd_hold_if_alive(void *handle, uint64_t id) {
    struct hd_object *object = handle;
    lock_registry();
    bool alive = tfind(object, &registry, compare_addresses) && object->id == id &&
                 step_unless_zero(&object->holds, 1);
    unlock_registry();
    return alive;
}

static void destroy(struct hd_object *object) {
    lock_registry();
    tdelete(object, &registry, compare_addresses);
    unlock_registry();
    for (struct hd_destructor *next = atomic_load(&object->destructors); next;) {
        struct hd_destructor *destructor = next;
        next = destructor->older;
        if (object->kind == HD_CONTEXT)
            destructor->function.context((cl_context)object, destructor->user_data);
        else
            destructor->function.memory((cl_mem)object, destructor->user_data);
        free(destructor);
    }
    if (object->destroy)
        object->destroy(object);
    free(object);
}

void hd_drop(void *object) {
    for (struct hd_object *dropped = object;
         dropped && atomic_fetch_sub(&dropped->holds, 1) == 1;) {
        struct hd_object *context = (struct hd_object *)dropped->context;
        destroy(dropped);
        dropped = context;
    }
}

cl_int hd_retain(void *handle, enum hd_kind kind) {
    if (!hd_is(handle, kind))
        return refuse_handle(handle, kind);
    atomic_fetch_add(&((struct hd_object *)hd_hold(handle))->references, 1);
    return CL_SUCCESS;
}

cl_int hd_release(void *handle, enum hd_kind kind) {
    if (!hd_is(handle, kind) || !step_unless_zero(&((struct hd_object *)handle)->references, -1))
        return refuse_handle(handle, kind);
    hd_drop(handle);
    return CL_SUCCESS;
}

cl_int hd_add_destructor(void *handle, enum hd_kind kind, union hd_destructor_function function,
                         void *user_data) {
    if (!hd_is(handle, kind))
        return refuse_handle(handle, kind);
    if (kind == HD_CONTEXT ? !function.context : !function.memory)
        return HD_FAIL(CL_INVALID_VALUE, "the callback is NULL");
    struct hd_object *object = handle;
    struct hd_destructor *destructor = malloc(sizeof *destructor);
    if (!destructor)
        return HD_OUT_OF_MEMORY;
    *destructor = (struct hd_destructor){NULL, function, user_data};
    destructor->older = atomic_exchange(&object->destructors, destructor);
    return CL_SUCCESS;
}

void *hd_finish(void *object, cl_int status, cl_int *errcode_ret) {
    void *result = hd_result(object, status, errcode_ret);
    if (status == CL_SUCCESS)
        return result;
    hd_drop(object);
    return NULL;
}

/* The entry point by which this thread came into the library; host.mk keeps it on the stack. */
static const char *current_call(void) {
    void *frames[32];
    Dl_info own, frame;
    const char *name = "OpenCL";
    int count = dladdr(&registry, &own) ? backtrace(frames, HD_COUNT(frames)) : 0;
    bool entered = false; /* A sanitizer has frames of its own. */
    for (int i = 0; i < count && dladdr(frames[i], &frame); i++) {
        if (entered && frame.dli_fbase != own.dli_fbase)
            break;
        entered = frame.dli_fbase == own.dli_fbase;
        name = entered && frame.dli_sname ? frame.dli_sname : name;
    }
    return name;
}

void hd_explain(const char *code, const char *format, ...) {
    if (!hd_explaining())
        return;
    char *text;
    va_list arguments;
    va_start(arguments, format);
    int length = vasprintf(&text, format, arguments);
    va_end(arguments);
    fprintf(stderr, "heddle: %s: %s: %s\n", current_call(), code, length < 0 ? format : text);
    if (length >= 0)
        free(text);
}

cl_int hd_answer(struct hd_query query, const void *value, size_t size) {
    if (query.value && query.capacity < size)
        return HD_FAIL(CL_INVALID_VALUE, "the answer takes %zu bytes, and there is room for %zu",
                       size, query.capacity);
    if (query.value && size)
        memcpy(query.value, value, size);
    if (query.size)
        *query.size = size;
    return CL_SUCCESS;
}

cl_int hd_answer_text(struct hd_query query, const char *text) {
    return hd_answer(query, text ? text : "", text ? strlen(text) + 1 : 1);
}

cl_int hd_unknown_query(cl_uint name) {
    return HD_FAIL(CL_INVALID_VALUE, "0x%x is not a query of this object", name);
}

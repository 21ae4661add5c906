#include "host/api/call.h"

#include "host/api/object.h"
#include "host/base/settings.h"

#include <stdarg.h>
#include <stdio.h>

_Thread_local struct hd_call *hd_current_call;

void hd_enter(struct hd_call *call, const char *name) {
    call->outer = hd_current_call;
    call->name = call->outer ? call->outer->name : name;
    call->held = call->first_held;
    call->held_count = 0;
    call->capacity = HD_COUNT(call->first_held);
    hd_current_call = call;
}

void hd_leave(struct hd_call *call) {
    hd_current_call = call->outer;
    while (call->held_count)
        hd_drop(call->held[--call->held_count]);
    if (call->held != call->first_held)
        free(call->held);
}

bool hd_drop_on_return(void *object) {
    struct hd_call *call = hd_current_call;
    if (call->held_count == call->capacity) {
        void **larger = calloc(2 * call->capacity, sizeof *larger);
        if (!larger)
            return false;
        memcpy(larger, call->held, call->capacity * sizeof *larger);
        if (call->held != call->first_held)
            free(call->held);
        call->held = larger;
        call->capacity *= 2;
    }
    call->held[call->held_count++] = object;
    return true;
}

void hd_explain(const char *code, const char *format, ...) {
    if (!hd_explaining())
        return;
    char *text;
    va_list arguments;
    va_start(arguments, format);
    int length = vasprintf(&text, format, arguments);
    va_end(arguments);
    fprintf(stderr, "heddle: %s: %s: %s\n", hd_current_call->name, code,
            length < 0 ? format : text);
    if (length >= 0)
        free(text);
}

bool hd_explaining_probes(void) {
    return hd_setting_is_on(HD_SETTING_EXPLAIN);
}

cl_int hd_answer(struct hd_query query, const void *value, size_t size) {
    if (query.value && query.capacity < size)
        return HD_DECLINE(CL_INVALID_VALUE, "the answer takes %zu bytes, and there is room for %zu",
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
    return HD_DECLINE(CL_INVALID_VALUE, "0x%x is not a query of this object", name);
}

#include "host/api/command.h"

static void destroy_event(void *object) {
    struct hd_event *event = object;
    for (size_t status = 0; status < HD_COUNT(event->callbacks); status++)
        for (struct hd_callback *unused; (unused = event->callbacks[status]); free(unused))
            event->callbacks[status] = unused->next;
    free(event->dependencies);
}

struct hd_event *hd_create_event(void *parent, cl_command_type type) {
    struct hd_event *event = hd_create(sizeof *event, HD_EVENT, parent, destroy_event);
    if (event) {
        event->queue = type == CL_COMMAND_USER ? NULL : parent;
        event->type = type;
        /* Commands go to the worker at once, without a flush. */
        event->status = CL_SUBMITTED;
    }
    return event;
}

cl_event clCreateUserEvent(cl_context context, cl_int *errcode_ret) {
    HD_ENTER();
    struct hd_context *parent;
    struct hd_event *event = NULL;
    cl_int status = HD_FIND(parent, context, HD_CONTEXT);
    if (!status && !(event = hd_create_event(parent, CL_COMMAND_USER)))
        status = HD_OUT_OF_MEMORY;
    return hd_finish(event, status, errcode_ret);
}

cl_int clSetUserEventStatus(cl_event event, cl_int execution_status) {
    HD_ENTER();
    struct hd_event *found;
    cl_int status = HD_FIND(found, event, HD_EVENT);
    if (status)
        return status;
    if (found->queue)
        return HD_FAIL(CL_INVALID_EVENT, "%p is not a user event", (void *)event);
    if (execution_status > CL_COMPLETE)
        return HD_FAIL(CL_INVALID_VALUE, "status %d is neither CL_COMPLETE nor negative",
                       execution_status);
    if (!hd_end_user_event(found, execution_status))
        return HD_FAIL(CL_INVALID_OPERATION, "the event's status has been set before");
    return CL_SUCCESS;
}

cl_int clRetainEvent(cl_event event) {
    HD_ENTER();
    return hd_retain(event, HD_EVENT);
}

cl_int clReleaseEvent(cl_event event) {
    HD_ENTER();
    return hd_release(event, HD_EVENT);
}

cl_int clWaitForEvents(cl_uint num_events, const cl_event *event_list) {
    HD_ENTER();
    if (!num_events || !event_list)
        return HD_FAIL(CL_INVALID_VALUE, "there are no events to wait for");
    struct hd_event **events = calloc(num_events, sizeof *events);
    if (!events)
        return HD_OUT_OF_MEMORY;
    cl_int status = HD_FIND(events[0], event_list[0], HD_EVENT);
    for (cl_uint i = 1; !status && i < num_events; i++)
        status = HD_FIND_IN(events[i], event_list[i], HD_EVENT, events[0]->object.context);
    if (!status)
        status = hd_wait(events, num_events);
    free(events);
    return status;
}

cl_int clSetEventCallback(cl_event event, cl_int command_exec_callback_type,
                          hd_event_callback pfn_notify, void *user_data) {
    HD_ENTER();
    struct hd_event *found;
    cl_int status = HD_FIND(found, event, HD_EVENT);
    if (status)
        return status;
    if (!pfn_notify)
        return HD_FAIL(CL_INVALID_VALUE, "the callback is NULL");
    if (command_exec_callback_type < CL_COMPLETE || command_exec_callback_type > CL_SUBMITTED)
        return HD_FAIL(CL_INVALID_VALUE, "status %d has no callbacks", command_exec_callback_type);
    struct hd_callback *callback =
        hd_new_callback((struct hd_callback){HD_ON_EVENT,
                                             {.event = pfn_notify},
                                             event,
                                             user_data,
                                             .status = command_exec_callback_type});
    if (!callback)
        return HD_OUT_OF_MEMORY;
    hd_add_event_callback(found, callback);
    return CL_SUCCESS;
}

cl_int clGetEventInfo(cl_event event, cl_event_info param_name, size_t param_value_size,
                      void *param_value, size_t *param_value_size_ret) {
    HD_ENTER();
    struct hd_query query = {param_value_size, param_value, param_value_size_ret};
    struct hd_event *found;
    cl_int status = HD_FIND(found, event, HD_EVENT);
    if (status)
        return status;
    switch (param_name) {
    case CL_EVENT_COMMAND_QUEUE:
        return HD_ANSWER(query, cl_command_queue, hd_handle(found->queue));
    case CL_EVENT_CONTEXT:
        return HD_ANSWER(query, cl_context, hd_handle(found->object.context));
    case CL_EVENT_COMMAND_TYPE:
        return HD_ANSWER(query, cl_command_type, found->type);
    case CL_EVENT_COMMAND_EXECUTION_STATUS:
        return HD_ANSWER(query, cl_int, hd_event_status(found));
    case CL_EVENT_REFERENCE_COUNT:
        return HD_ANSWER(query, cl_uint, found->object.references);
    default:
        return hd_unknown_query(param_name);
    }
}

cl_int clGetEventProfilingInfo(cl_event event, cl_profiling_info param_name,
                               size_t param_value_size, void *param_value,
                               size_t *param_value_size_ret) {
    HD_ENTER();
    struct hd_query query = {param_value_size, param_value, param_value_size_ret};
    struct hd_event *found;
    cl_int status = HD_FIND(found, event, HD_EVENT);
    if (status)
        return status;
    if (!found->queue || !(found->queue->flags & CL_QUEUE_PROFILING_ENABLE))
        return HD_DECLINE(CL_PROFILING_INFO_NOT_AVAILABLE,
                          "the event is not of a queue with CL_QUEUE_PROFILING_ENABLE");
    if (hd_event_status(found) != CL_COMPLETE)
        return HD_DECLINE(CL_PROFILING_INFO_NOT_AVAILABLE, "the command is not complete");
    switch (param_name) {
    /* Profiling shows no time spent in the queue: the device's clock at the moment of a call would
     * depend on the host's speed, and runs would not repeat. */
    case CL_PROFILING_COMMAND_QUEUED:
    case CL_PROFILING_COMMAND_SUBMIT:
    case CL_PROFILING_COMMAND_START:
        return HD_ANSWER(query, cl_ulong, found->start_ns);
    case CL_PROFILING_COMMAND_END:
    case CL_PROFILING_COMMAND_COMPLETE:
        return HD_ANSWER(query, cl_ulong, found->end_ns);
    default:
        return hd_unknown_query(param_name);
    }
}

#include "host/api/command.h"

static void destroy_event(void *object) {
    cl_event event = object;
    hd_forget_listeners(event);
    free((void *)event->waits);
    hd_drop(event->queue);
}

cl_event hd_create_event(cl_context context, cl_command_queue queue, cl_command_type type) {
    cl_event event = hd_create(sizeof *event, HD_EVENT, context, destroy_event);
    if (event) {
        event->queue = hd_hold(queue);
        event->type = type;
        /* Commands go to the worker at once, without a flush. */
        event->status = CL_SUBMITTED;
    }
    return event;
}

cl_event clCreateUserEvent(cl_context context, cl_int *errcode_ret) {
    cl_int status = hd_check(context, HD_CONTEXT);
    if (status)
        return hd_result(NULL, status, errcode_ret);
    cl_event event = hd_create_event(context, NULL, CL_COMMAND_USER);
    return hd_result(event, event ? CL_SUCCESS : HD_OUT_OF_MEMORY, errcode_ret);
}

cl_int clSetUserEventStatus(cl_event event, cl_int execution_status) {
    if (!hd_is(event, HD_EVENT) || event->queue)
        return HD_FAIL(CL_INVALID_EVENT, "%p is not a user event", (void *)event);
    if (execution_status > CL_COMPLETE)
        return HD_FAIL(CL_INVALID_VALUE, "status %d is neither CL_COMPLETE nor negative",
                       execution_status);
    if (!hd_set_status(event, execution_status))
        return HD_FAIL(CL_INVALID_OPERATION, "the event's status has been set before");
    return CL_SUCCESS;
}

cl_int clRetainEvent(cl_event event) {
    return hd_retain(event, HD_EVENT);
}

cl_int clReleaseEvent(cl_event event) {
    return hd_release(event, HD_EVENT);
}

cl_int clWaitForEvents(cl_uint num_events, const cl_event *event_list) {
    if (!num_events || !event_list)
        return HD_FAIL(CL_INVALID_VALUE, "there are no events to wait for");
    cl_int status = hd_check(event_list[0], HD_EVENT);
    for (cl_uint i = 1; !status && i < num_events; i++)
        status = hd_check_in(event_list[i], HD_EVENT, event_list[0]->object.context);
    return status ? status : hd_wait(event_list, num_events);
}

cl_int clSetEventCallback(cl_event event, cl_int command_exec_callback_type,
                          hd_event_callback pfn_notify, void *user_data) {
    cl_int status = hd_check(event, HD_EVENT);
    if (status)
        return status;
    if (!pfn_notify)
        return HD_FAIL(CL_INVALID_VALUE, "the callback is NULL");
    if (command_exec_callback_type < CL_COMPLETE || command_exec_callback_type > CL_SUBMITTED)
        return HD_FAIL(CL_INVALID_VALUE, "status %d has no callbacks", command_exec_callback_type);
    return hd_listen(event, command_exec_callback_type, pfn_notify, user_data);
}

cl_int clGetEventInfo(cl_event event, cl_event_info param_name, size_t param_value_size,
                      void *param_value, size_t *param_value_size_ret) {
    struct hd_query query = {param_value_size, param_value, param_value_size_ret};
    cl_int status = hd_check(event, HD_EVENT);
    if (status)
        return status;
    switch (param_name) {
    case CL_EVENT_COMMAND_QUEUE:
        return HD_ANSWER(query, cl_command_queue, event->queue);
    case CL_EVENT_CONTEXT:
        return HD_ANSWER(query, cl_context, event->object.context);
    case CL_EVENT_COMMAND_TYPE:
        return HD_ANSWER(query, cl_command_type, event->type);
    case CL_EVENT_COMMAND_EXECUTION_STATUS:
        return HD_ANSWER(query, cl_int, hd_event_status(event));
    case CL_EVENT_REFERENCE_COUNT:
        return HD_ANSWER(query, cl_uint, event->object.references);
    default:
        return hd_unknown_query(param_name);
    }
}

cl_int clGetEventProfilingInfo(cl_event event, cl_profiling_info param_name,
                               size_t param_value_size, void *param_value,
                               size_t *param_value_size_ret) {
    struct hd_query query = {param_value_size, param_value, param_value_size_ret};
    cl_int status = hd_check(event, HD_EVENT);
    if (status)
        return status;
    if (!event->queue || !(event->queue->flags & CL_QUEUE_PROFILING_ENABLE))
        return HD_FAIL(CL_PROFILING_INFO_NOT_AVAILABLE,
                       "the event is not of a queue with CL_QUEUE_PROFILING_ENABLE");
    if (hd_event_status(event) != CL_COMPLETE)
        return HD_FAIL(CL_PROFILING_INFO_NOT_AVAILABLE, "the command is not complete");
    switch (param_name) {
    /* The device's time at a call would depend on the host's speed, so waiting counts as none. */
    case CL_PROFILING_COMMAND_QUEUED:
    case CL_PROFILING_COMMAND_SUBMIT:
    case CL_PROFILING_COMMAND_START:
        return HD_ANSWER(query, cl_ulong, event->start_ns);
    case CL_PROFILING_COMMAND_END:
    case CL_PROFILING_COMMAND_COMPLETE:
        return HD_ANSWER(query, cl_ulong, event->end_ns);
    default:
        return hd_unknown_query(param_name);
    }
}

/* In-order command queues, and the commands that only order others. */
#include "host/api/command.h"

static void destroy_queue(void *object) {
    free(((struct hd_queue *)object)->properties.data);
}

static cl_int create_queue(cl_context handle, cl_device_id device,
                           cl_command_queue_properties flags, struct hd_queue **result) {
    const cl_command_queue_properties known = CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE |
                                              CL_QUEUE_PROFILING_ENABLE | CL_QUEUE_ON_DEVICE |
                                              CL_QUEUE_ON_DEVICE_DEFAULT;
    struct hd_context *context;
    cl_int status = HD_FIND(context, handle, HD_CONTEXT);
    if (status || (status = hd_validate_device_in(device, context)))
        return status;
    if (flags & ~known)
        return HD_FAIL(CL_INVALID_VALUE, "0x%lx are not queue properties", (long)(flags & ~known));
    if ((flags & CL_QUEUE_ON_DEVICE && !(flags & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE)) ||
        (flags & CL_QUEUE_ON_DEVICE_DEFAULT && !(flags & CL_QUEUE_ON_DEVICE)))
        return HD_FAIL(CL_INVALID_VALUE, "a default queue is on the device, and so out of order");
    if (flags & ~(cl_command_queue_properties)CL_QUEUE_PROFILING_ENABLE)
        return HD_REFUSE(
            context, "", CL_INVALID_QUEUE_PROPERTIES,
            "Heddle has only in-order queues; leave out CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE");
    struct hd_queue *queue = *result = hd_create(sizeof *queue, HD_QUEUE, context, destroy_queue);
    if (!queue)
        return HD_OUT_OF_MEMORY;
    queue->device = device;
    queue->flags = flags;
    return CL_SUCCESS;
}

cl_command_queue clCreateCommandQueue(cl_context context, cl_device_id device,
                                      cl_command_queue_properties properties, cl_int *errcode_ret) {
    HD_ENTER();
    struct hd_queue *queue = NULL;
    cl_int status = create_queue(context, device, properties, &queue);
    return hd_finish(queue, status, errcode_ret);
}

cl_command_queue clCreateCommandQueueWithProperties(cl_context context, cl_device_id device,
                                                    const cl_queue_properties *properties,
                                                    cl_int *errcode_ret) {
    HD_ENTER();
    cl_command_queue_properties flags = 0;
    size_t pairs = 0;
    bool has_flags = false, wrong = false;
    for (const cl_queue_properties *pair = properties; pair && pair[0]; pair += 2, pairs++) {
        if (pair[0] == CL_QUEUE_PROPERTIES && !has_flags) {
            flags = pair[1];
            has_flags = true;
        } else {
            wrong = true;
        }
    }
    struct hd_queue *queue = NULL;
    cl_int status = create_queue(context, device, flags, &queue);
    if (!status && wrong)
        status = HD_FAIL(CL_INVALID_VALUE, "a host queue has only CL_QUEUE_PROPERTIES, once");
    if (!status)
        status = hd_keep_properties(&queue->properties, properties, pairs, sizeof *properties);
    return hd_finish(queue, status, errcode_ret);
}

cl_int clRetainCommandQueue(cl_command_queue command_queue) {
    HD_ENTER();
    return hd_retain(command_queue, HD_QUEUE);
}

cl_int clReleaseCommandQueue(cl_command_queue command_queue) {
    HD_ENTER();
    return hd_release(command_queue, HD_QUEUE);
}

cl_int clGetCommandQueueInfo(cl_command_queue command_queue, cl_command_queue_info param_name,
                             size_t param_value_size, void *param_value,
                             size_t *param_value_size_ret) {
    HD_ENTER();
    struct hd_query query = {param_value_size, param_value, param_value_size_ret};
    struct hd_queue *queue;
    cl_int status = HD_FIND(queue, command_queue, HD_QUEUE);
    if (status)
        return status;
    switch (param_name) {
    case CL_QUEUE_CONTEXT:
        return HD_ANSWER(query, cl_context, hd_handle(queue->object.context));
    case CL_QUEUE_DEVICE:
        return HD_ANSWER(query, cl_device_id, queue->device);
    case CL_QUEUE_REFERENCE_COUNT:
        return HD_ANSWER(query, cl_uint, queue->object.references);
    case CL_QUEUE_PROPERTIES:
        return HD_ANSWER(query, cl_command_queue_properties, queue->flags);
    case CL_QUEUE_PROPERTIES_ARRAY:
        return hd_answer(query, queue->properties.data, queue->properties.size);
    case CL_QUEUE_DEVICE_DEFAULT:
        return HD_ANSWER(query, cl_command_queue, NULL);
    case CL_QUEUE_SIZE:
        return HD_DECLINE(CL_INVALID_COMMAND_QUEUE, "only a device queue has a size");
    default:
        return hd_unknown_query(param_name);
    }
}

cl_int clFlush(cl_command_queue command_queue) {
    HD_ENTER();
    return hd_lookup(command_queue, HD_QUEUE) ? CL_SUCCESS : hd_invalid(command_queue, HD_QUEUE);
}

cl_int clFinish(cl_command_queue command_queue) {
    HD_ENTER();
    struct hd_queue *queue;
    cl_int status = HD_FIND(queue, command_queue, HD_QUEUE);
    if (!status)
        hd_wait_for_queue(queue);
    return status;
}

cl_int hd_validate_command(struct hd_command *command) {
    cl_int status = HD_FIND(command->queue, command->queue_handle, HD_QUEUE);
    if (status)
        return status;
    if (!command->waits != !command->wait_count)
        return HD_FAIL(CL_INVALID_EVENT_WAIT_LIST, "the wait list is %p, and has %u events",
                       (const void *)command->waits, command->wait_count);
    for (cl_uint i = 0; !status && i < command->wait_count; i++) {
        struct hd_event *event = hd_lookup(command->waits[i], HD_EVENT);
        if (!event)
            return HD_FAIL(CL_INVALID_EVENT_WAIT_LIST,
                           "entry %u of the wait list is not an event, or has been released", i);
        command->awaits_host |= !event->queue && hd_event_status(event) > CL_COMPLETE;
        status = hd_validate_context(event, command->queue->object.context);
    }
    return status;
}

/* In an in-order queue, markers and barriers are alike. */
static cl_int enqueue_nothing(struct hd_command command) {
    cl_int status = hd_validate_command(&command);
    return status ? status : hd_submit(&command, NULL);
}

cl_int clEnqueueMarkerWithWaitList(cl_command_queue command_queue, cl_uint num_events_in_wait_list,
                                   const cl_event *event_wait_list, cl_event *event) {
    HD_ENTER();
    return enqueue_nothing((struct hd_command)HD_COMMAND(MARKER, false));
}

cl_int clEnqueueBarrierWithWaitList(cl_command_queue command_queue, cl_uint num_events_in_wait_list,
                                    const cl_event *event_wait_list, cl_event *event) {
    HD_ENTER();
    return enqueue_nothing((struct hd_command)HD_COMMAND(BARRIER, false));
}

cl_int clEnqueueMarker(cl_command_queue command_queue, cl_event *event) {
    HD_ENTER();
    if (hd_lookup(command_queue, HD_QUEUE) && !event)
        return HD_FAIL(CL_INVALID_VALUE, "a marker needs somewhere to put its event");
    return clEnqueueMarkerWithWaitList(command_queue, 0, NULL, event);
}

cl_int clEnqueueBarrier(cl_command_queue command_queue) {
    HD_ENTER();
    return clEnqueueBarrierWithWaitList(command_queue, 0, NULL, NULL);
}

cl_int clEnqueueWaitForEvents(cl_command_queue command_queue, cl_uint num_events,
                              const cl_event *event_list) {
    HD_ENTER();
    if (hd_lookup(command_queue, HD_QUEUE) && (!num_events || !event_list))
        return HD_FAIL(CL_INVALID_VALUE, "there are no events to wait for");
    cl_int status = clEnqueueBarrierWithWaitList(command_queue, num_events, event_list, NULL);
    return status == CL_INVALID_EVENT_WAIT_LIST ? CL_INVALID_EVENT : status;
}

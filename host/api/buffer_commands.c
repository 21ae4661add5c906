/* Reads, writes, copies and fills of buffers. */
#include "host/api/memory.h"

cl_int hd_buffer_box(const struct hd_command *command, cl_mem handle, size_t offset, size_t size,
                     struct hd_box *box) {
    struct hd_memory *buffer;
    cl_int status = HD_FIND_IN(buffer, handle, HD_MEMORY, command->queue->object.context);
    if (status)
        return status;
    if (buffer->type != CL_MEM_OBJECT_BUFFER)
        return HD_FAIL(CL_INVALID_MEM_OBJECT, "the object is an image, not a buffer");
    if (!hd_within(offset, size, buffer->size))
        return HD_FAIL(CL_INVALID_VALUE, "%zu bytes at offset %zu overrun a %zu-byte buffer", size,
                       offset, buffer->size);
    *box = (struct hd_box){.memory = buffer, .offset = offset, .size = {size, 1, 1}};
    return CL_SUCCESS;
}

static cl_int transfer(struct hd_command command, cl_mem buffer, size_t offset, size_t size,
                       const void *pointer) {
    struct hd_box device, host = {.host = (uint8_t *)pointer, .size = {size, 1, 1}};
    cl_int status = hd_validate_command(&command);
    if (status || (status = hd_buffer_box(&command, buffer, offset, size, &device)))
        return status;
    return command.type == CL_COMMAND_READ_BUFFER ? hd_enqueue_copy(&command, host, device)
                                                  : hd_enqueue_copy(&command, device, host);
}

cl_int clEnqueueReadBuffer(cl_command_queue command_queue, cl_mem buffer, cl_bool blocking_read,
                           size_t offset, size_t size, void *ptr, cl_uint num_events_in_wait_list,
                           const cl_event *event_wait_list, cl_event *event) {
    HD_ENTER();
    struct hd_command command = HD_COMMAND(READ_BUFFER, blocking_read);
    return transfer(command, buffer, offset, size, ptr);
}

cl_int clEnqueueWriteBuffer(cl_command_queue command_queue, cl_mem buffer, cl_bool blocking_write,
                            size_t offset, size_t size, const void *ptr,
                            cl_uint num_events_in_wait_list, const cl_event *event_wait_list,
                            cl_event *event) {
    HD_ENTER();
    struct hd_command command = HD_COMMAND(WRITE_BUFFER, blocking_write);
    return transfer(command, buffer, offset, size, ptr);
}

cl_int clEnqueueCopyBuffer(cl_command_queue command_queue, cl_mem src_buffer, cl_mem dst_buffer,
                           size_t src_offset, size_t dst_offset, size_t size,
                           cl_uint num_events_in_wait_list, const cl_event *event_wait_list,
                           cl_event *event) {
    HD_ENTER();
    struct hd_command command = HD_COMMAND(COPY_BUFFER, false);
    struct hd_box to, from;
    cl_int status = hd_validate_command(&command);
    if (status || (status = hd_buffer_box(&command, src_buffer, src_offset, size, &from)) ||
        (status = hd_buffer_box(&command, dst_buffer, dst_offset, size, &to)))
        return status;
    return hd_enqueue_copy(&command, to, from);
}

cl_int clEnqueueFillBuffer(cl_command_queue command_queue, cl_mem buffer, const void *pattern,
                           size_t pattern_size, size_t offset, size_t size,
                           cl_uint num_events_in_wait_list, const cl_event *event_wait_list,
                           cl_event *event) {
    HD_ENTER();
    struct hd_command command = HD_COMMAND(FILL_BUFFER, false);
    struct hd_box to;
    cl_int status = hd_validate_command(&command);
    if (status || (status = hd_buffer_box(&command, buffer, offset, size, &to)))
        return status;
    if (!pattern || !hd_is_power_of_two(pattern_size) || pattern_size > HD_MAX_PATTERN_BYTES)
        return HD_FAIL(CL_INVALID_VALUE, "the pattern is NULL, or %zu is not 1, 2, 4, ... %d",
                       pattern_size, HD_MAX_PATTERN_BYTES);
    if (offset % pattern_size || size % pattern_size)
        return HD_FAIL(CL_INVALID_VALUE, "offset %zu and size %zu must be multiples of %zu", offset,
                       size, pattern_size);
    return hd_enqueue_fill(&command, to, pattern, pattern_size);
}

/* One side of a rectangular copy, as the application gives it. */
struct rectangle {
    cl_mem buffer;
    const void *host;
    bool on_host;
    const size_t *origin;
    size_t row_pitch, slice_pitch;
};

static cl_int rectangle_box(const struct hd_command *command, struct rectangle side,
                            const size_t *region, struct hd_box *box) {
    cl_int status = side.on_host ? CL_SUCCESS : hd_buffer_box(command, side.buffer, 0, 0, box);
    if (status)
        return status;
    struct hd_memory *buffer = side.on_host ? NULL : box->memory;
    if (!side.origin || !region || !region[0] || !region[1] || !region[2])
        return HD_FAIL(CL_INVALID_VALUE, "an origin or the region is NULL, or the region is empty");
    uint64_t row = side.row_pitch ? side.row_pitch : region[0];
    uint64_t rows = hd_multiply_add(region[1], row, 0);
    uint64_t slice = side.slice_pitch ? side.slice_pitch : rows;
    if (row < region[0] || slice < rows || slice % row)
        return HD_FAIL(CL_INVALID_VALUE, "pitches %zu and %zu do not suit %zu rows of %zu bytes",
                       side.row_pitch, side.slice_pitch, region[1], region[0]);
    uint64_t start = hd_multiply_add(side.origin[2], slice,
                                     hd_multiply_add(side.origin[1], row, side.origin[0]));
    uint64_t span =
        hd_multiply_add(region[2] - 1, slice, hd_multiply_add(region[1] - 1, row, region[0]));
    if (!hd_within(start, span, buffer ? buffer->size : PTRDIFF_MAX))
        return HD_FAIL(CL_INVALID_VALUE, "a rectangle of %zu bytes at offset %zu is out of bounds",
                       (size_t)span, (size_t)start);
    *box = (struct hd_box){
        buffer, (uint8_t *)side.host, start, row, slice, {region[0], region[1], region[2]}};
    return CL_SUCCESS;
}

static cl_int copy_rectangle(struct hd_command command, struct rectangle to, struct rectangle from,
                             const size_t *region) {
    struct hd_box target, source;
    cl_int status = hd_validate_command(&command);
    if (status || (status = rectangle_box(&command, from, region, &source)) ||
        (status = rectangle_box(&command, to, region, &target)))
        return status;
    if (to.buffer == from.buffer && target.row_pitch != source.row_pitch &&
        target.slice_pitch != source.slice_pitch)
        return HD_FAIL(CL_INVALID_VALUE, "a copy within one buffer must keep its pitches");
    return hd_enqueue_copy(&command, target, source);
}

cl_int clEnqueueReadBufferRect(cl_command_queue command_queue, cl_mem buffer, cl_bool blocking_read,
                               const size_t *buffer_origin, const size_t *host_origin,
                               const size_t *region, size_t buffer_row_pitch,
                               size_t buffer_slice_pitch, size_t host_row_pitch,
                               size_t host_slice_pitch, void *ptr, cl_uint num_events_in_wait_list,
                               const cl_event *event_wait_list, cl_event *event) {
    HD_ENTER();
    return copy_rectangle(
        (struct hd_command)HD_COMMAND(READ_BUFFER_RECT, blocking_read),
        (struct rectangle){NULL, ptr, true, host_origin, host_row_pitch, host_slice_pitch},
        (struct rectangle){buffer, NULL, false, buffer_origin, buffer_row_pitch,
                           buffer_slice_pitch},
        region);
}

cl_int clEnqueueWriteBufferRect(cl_command_queue command_queue, cl_mem buffer,
                                cl_bool blocking_write, const size_t *buffer_origin,
                                const size_t *host_origin, const size_t *region,
                                size_t buffer_row_pitch, size_t buffer_slice_pitch,
                                size_t host_row_pitch, size_t host_slice_pitch, const void *ptr,
                                cl_uint num_events_in_wait_list, const cl_event *event_wait_list,
                                cl_event *event) {
    HD_ENTER();
    return copy_rectangle(
        (struct hd_command)HD_COMMAND(WRITE_BUFFER_RECT, blocking_write),
        (struct rectangle){buffer, NULL, false, buffer_origin, buffer_row_pitch,
                           buffer_slice_pitch},
        (struct rectangle){NULL, ptr, true, host_origin, host_row_pitch, host_slice_pitch}, region);
}

cl_int clEnqueueCopyBufferRect(cl_command_queue command_queue, cl_mem src_buffer, cl_mem dst_buffer,
                               const size_t *src_origin, const size_t *dst_origin,
                               const size_t *region, size_t src_row_pitch, size_t src_slice_pitch,
                               size_t dst_row_pitch, size_t dst_slice_pitch,
                               cl_uint num_events_in_wait_list, const cl_event *event_wait_list,
                               cl_event *event) {
    HD_ENTER();
    return copy_rectangle(
        (struct hd_command)HD_COMMAND(COPY_BUFFER_RECT, false),
        (struct rectangle){dst_buffer, NULL, false, dst_origin, dst_row_pitch, dst_slice_pitch},
        (struct rectangle){src_buffer, NULL, false, src_origin, src_row_pitch, src_slice_pitch},
        region);
}

/* Reads, writes, copies and fills of images. */
#include "host/api/memory.h"

cl_int hd_image_box(const struct hd_command *command, cl_mem handle, const size_t *origin,
                    const size_t *region, struct hd_box *box) {
    if (!hd_has_images(&command->queue->device->driver.config))
        return hd_refuse_images(command->queue->object.context, command->queue->device);
    struct hd_memory *image;
    cl_int status = HD_FIND_IN(image, handle, HD_MEMORY, command->queue->object.context);
    if (status)
        return status;
    if (!hd_is_image_type(image->type))
        return HD_FAIL(CL_INVALID_MEM_OBJECT, "the object is a buffer, not an image");
    if (!origin || !region)
        return HD_FAIL(CL_INVALID_VALUE, "the origin or the region is NULL");
    const struct hd_image_descriptor *layout = &image->image;
    /* The application counts the layers of a 1D array in y. */
    bool layers_in_y = image->type == CL_MEM_OBJECT_IMAGE1D_ARRAY;
    size_t limit[] = {layout->width, layers_in_y ? layout->depth : layout->height,
                      layers_in_y ? 1 : layout->depth};
    size_t y_pitch = layers_in_y ? layout->slice_pitch : layout->row_pitch;
    for (int d = 0; d < 3; d++)
        if (!region[d] || !hd_within(origin[d], region[d], limit[d]))
            return HD_FAIL(CL_INVALID_VALUE, "%zu pixels at %zu do not fit the %zu of dimension %d",
                           region[d], origin[d], limit[d], d);
    *box = (struct hd_box){
        .memory = image,
        .offset =
            origin[0] * layout->pixel_bytes + origin[1] * y_pitch + origin[2] * layout->slice_pitch,
        .row_pitch = layout->row_pitch,
        .slice_pitch = layout->slice_pitch,
        .size = {region[0] * layout->pixel_bytes, region[layers_in_y ? 2 : 1],
                 region[layers_in_y ? 1 : 2]},
    };
    return CL_SUCCESS;
}

/* Gives `box` the size of `image`, with no gaps between rows unless a pitch says so. */
static void shape_like(struct hd_box *box, struct hd_box image, size_t row, size_t slice) {
    memcpy(box->size, image.size, sizeof box->size);
    box->row_pitch = row ? row : image.size[0];
    box->slice_pitch = slice ? slice : hd_multiply_add(box->row_pitch, image.size[1], 0);
}

static cl_int transfer(struct hd_command command, cl_mem image, const size_t *origin,
                       const size_t *region, size_t row_pitch, size_t slice_pitch,
                       const void *pointer) {
    struct hd_box device, host = {.host = (uint8_t *)pointer};
    cl_int status = hd_validate_command(&command);
    if (status || (status = hd_image_box(&command, image, origin, region, &device)))
        return status;
    shape_like(&host, device, row_pitch, slice_pitch);
    if (host.row_pitch < host.size[0] || host.slice_pitch / host.size[1] < host.row_pitch ||
        (slice_pitch && !hd_has_slices(device.memory->type)))
        return HD_FAIL(CL_INVALID_VALUE, "pitches %zu and %zu do not suit the region", row_pitch,
                       slice_pitch);
    return command.type == CL_COMMAND_READ_IMAGE ? hd_enqueue_copy(&command, host, device)
                                                 : hd_enqueue_copy(&command, device, host);
}

cl_int clEnqueueReadImage(cl_command_queue command_queue, cl_mem image, cl_bool blocking_read,
                          const size_t *origin, const size_t *region, size_t row_pitch,
                          size_t slice_pitch, void *ptr, cl_uint num_events_in_wait_list,
                          const cl_event *event_wait_list, cl_event *event) {
    HD_ENTER();
    struct hd_command command = HD_COMMAND(READ_IMAGE, blocking_read);
    return transfer(command, image, origin, region, row_pitch, slice_pitch, ptr);
}

cl_int clEnqueueWriteImage(cl_command_queue command_queue, cl_mem image, cl_bool blocking_write,
                           const size_t *origin, const size_t *region, size_t input_row_pitch,
                           size_t input_slice_pitch, const void *ptr,
                           cl_uint num_events_in_wait_list, const cl_event *event_wait_list,
                           cl_event *event) {
    HD_ENTER();
    struct hd_command command = HD_COMMAND(WRITE_IMAGE, blocking_write);
    return transfer(command, image, origin, region, input_row_pitch, input_slice_pitch, ptr);
}

cl_int clEnqueueFillImage(cl_command_queue command_queue, cl_mem image, const void *fill_color,
                          const size_t *origin, const size_t *region,
                          cl_uint num_events_in_wait_list, const cl_event *event_wait_list,
                          cl_event *event) {
    HD_ENTER();
    struct hd_command command = HD_COMMAND(FILL_IMAGE, false);
    struct hd_box to;
    cl_int status = hd_validate_command(&command);
    if (status || (status = hd_image_box(&command, image, origin, region, &to)))
        return status;
    if (!fill_color)
        return HD_FAIL(CL_INVALID_VALUE, "the colour is NULL");
    uint8_t pixel[sizeof(cl_float4)];
    hd_pack_color(&to.memory->image, fill_color, pixel);
    return hd_enqueue_fill(&command, to, pixel, to.memory->image.pixel_bytes);
}

cl_int clEnqueueCopyImage(cl_command_queue command_queue, cl_mem src_image, cl_mem dst_image,
                          const size_t *src_origin, const size_t *dst_origin, const size_t *region,
                          cl_uint num_events_in_wait_list, const cl_event *event_wait_list,
                          cl_event *event) {
    HD_ENTER();
    struct hd_command command = HD_COMMAND(COPY_IMAGE, false);
    struct hd_box to, from;
    cl_int status = hd_validate_command(&command);
    if (status || (status = hd_image_box(&command, src_image, src_origin, region, &from)) ||
        (status = hd_image_box(&command, dst_image, dst_origin, region, &to)))
        return status;
    if (from.memory->image.channel_order != to.memory->image.channel_order ||
        from.memory->image.channel_type != to.memory->image.channel_type)
        return HD_FAIL(CL_IMAGE_FORMAT_MISMATCH, "the images have different formats");
    return hd_enqueue_copy(&command, to, from);
}

static cl_int copy_with_buffer(struct hd_command command, cl_mem image, const size_t *origin,
                               const size_t *region, cl_mem buffer, size_t offset) {
    struct hd_box pixels, bytes;
    cl_int status = hd_validate_command(&command);
    if (status || (status = hd_image_box(&command, image, origin, region, &pixels)) ||
        (status = hd_buffer_box(&command, buffer, offset,
                                pixels.size[0] * pixels.size[1] * pixels.size[2], &bytes)))
        return status;
    if (pixels.memory->parent == bytes.memory)
        return HD_FAIL(CL_INVALID_MEM_OBJECT, "the image was made from this buffer");
    shape_like(&bytes, pixels, 0, 0);
    return command.type == CL_COMMAND_COPY_IMAGE_TO_BUFFER
               ? hd_enqueue_copy(&command, bytes, pixels)
               : hd_enqueue_copy(&command, pixels, bytes);
}

cl_int clEnqueueCopyImageToBuffer(cl_command_queue command_queue, cl_mem src_image,
                                  cl_mem dst_buffer, const size_t *src_origin, const size_t *region,
                                  size_t dst_offset, cl_uint num_events_in_wait_list,
                                  const cl_event *event_wait_list, cl_event *event) {
    HD_ENTER();
    struct hd_command command = HD_COMMAND(COPY_IMAGE_TO_BUFFER, false);
    return copy_with_buffer(command, src_image, src_origin, region, dst_buffer, dst_offset);
}

cl_int clEnqueueCopyBufferToImage(cl_command_queue command_queue, cl_mem src_buffer,
                                  cl_mem dst_image, size_t src_offset, const size_t *dst_origin,
                                  const size_t *region, cl_uint num_events_in_wait_list,
                                  const cl_event *event_wait_list, cl_event *event) {
    HD_ENTER();
    struct hd_command command = HD_COMMAND(COPY_BUFFER_TO_IMAGE, false);
    return copy_with_buffer(command, dst_image, dst_origin, region, src_buffer, src_offset);
}

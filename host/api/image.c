/* Images. Each is a box of pixels in which the layer of any array counts as z. */
#include "host/api/memory.h"

static bool has_rows(cl_mem_object_type type) {
    return type == CL_MEM_OBJECT_IMAGE2D || type == CL_MEM_OBJECT_IMAGE2D_ARRAY ||
           type == CL_MEM_OBJECT_IMAGE3D;
}

static cl_int set_sizes(struct hd_memory *image, const cl_image_desc *desc) {
    cl_mem_object_type type = image->type;
    bool is_3d = type == CL_MEM_OBJECT_IMAGE3D;
    size_t width = desc->image_width, height = has_rows(type) ? desc->image_height : 1;
    size_t depth = is_3d ? desc->image_depth : hd_is_image_array(type) ? desc->image_array_size : 1;
    size_t side = is_3d ? HD_IMAGE_MAX_3D : HD_IMAGE_MAX_2D;
    size_t widest = type == CL_MEM_OBJECT_IMAGE1D_BUFFER ? HD_IMAGE_MAX_BUFFER : side;
    size_t highest = has_rows(type) ? side : 1;
    size_t deepest = is_3d ? side : hd_is_image_array(type) ? HD_IMAGE_MAX_LAYERS : 1;
    if (!width || !height || !depth)
        return HD_FAIL(CL_INVALID_IMAGE_SIZE, "%zu x %zu x %zu is empty", width, height, depth);
    if (width > widest || height > highest || depth > deepest)
        return HD_REFUSE(image->object.context, "", CL_INVALID_IMAGE_SIZE,
                         "the image has %zu x %zu x %zu pixels, and one of its type has at most "
                         "%zu x %zu x %zu; split it into tiles, or use a buffer",
                         width, height, depth, widest, highest, deepest);
    image->image.width = width;
    image->image.height = height;
    image->image.depth = depth;
    return CL_SUCCESS;
}

/* An image keeps the pitches of its host memory, so that maps line up with that. */
static cl_int allocate_pixels(struct hd_memory *image, const cl_image_desc *desc, void *host_ptr) {
    struct hd_image_descriptor *layout = &image->image;
    size_t slice_pitch = hd_has_slices(image->type) ? desc->image_slice_pitch : 0;
    uint64_t row_bytes = (uint64_t)layout->width * layout->pixel_bytes;
    uint64_t row = desc->image_row_pitch ? desc->image_row_pitch : row_bytes;
    uint64_t rows = hd_multiply_add(row, layout->height, 0);
    uint64_t slice = slice_pitch ? slice_pitch : rows;
    if ((!host_ptr && (desc->image_row_pitch || slice_pitch)) || row < row_bytes ||
        row % layout->pixel_bytes || slice < rows || slice % row)
        return HD_FAIL(CL_INVALID_IMAGE_DESCRIPTOR,
                       "pitches %zu and %zu do not suit the image, or there is no host pointer",
                       desc->image_row_pitch, slice_pitch);
    uint64_t size = hd_multiply_add(slice, layout->depth, 0);
    const struct hd_config *config = hd_roomiest(image->object.context);
    if (size > hd_max_allocation(config))
        return HD_REFUSE(image->object.context, "", CL_MEM_OBJECT_ALLOCATION_FAILURE,
                         "the image has %zu bytes, and %s takes at most %zu "
                         "(CL_DEVICE_MAX_MEM_ALLOC_SIZE); split it into tiles%s",
                         (size_t)size, config->name, hd_max_allocation(config),
                         hd_offer_large(size));
    layout->row_pitch = row;
    layout->slice_pitch = slice;
    return hd_allocate_memory(image, size, host_ptr,
                              slice * (layout->depth - 1) + row * (layout->height - 1) + row_bytes);
}

static cl_int share_pixels(struct hd_memory *image, cl_mem handle) {
    struct hd_memory *buffer = hd_lookup(handle, HD_MEMORY);
    struct hd_image_descriptor *layout = &image->image;
    if (!buffer || buffer->type != CL_MEM_OBJECT_BUFFER ||
        buffer->object.context != image->object.context)
        return HD_FAIL(CL_INVALID_IMAGE_DESCRIPTOR,
                       "%p is not a buffer of the image's context, or has been released",
                       (void *)handle);
    layout->row_pitch = layout->slice_pitch = layout->width * layout->pixel_bytes;
    if (layout->row_pitch > buffer->size)
        return HD_FAIL(CL_INVALID_IMAGE_SIZE, "%u bytes of pixels overrun a %zu-byte buffer",
                       layout->row_pitch, buffer->size);
    return hd_share_memory(image, buffer, 0, layout->row_pitch);
}

static cl_int create_image(cl_context context, const cl_mem_properties *properties,
                           cl_mem_flags flags, const cl_image_format *format,
                           const cl_image_desc *desc, void *host_ptr, struct hd_memory **result) {
    cl_int status = hd_validate_image_support(context);
    if (status || (status = hd_create_memory(context, properties, 0, flags, host_ptr, result)))
        return status;
    if (!format || !hd_pixel_bytes(format))
        return HD_FAIL(CL_INVALID_IMAGE_FORMAT_DESCRIPTOR, "the format is NULL, or not OpenCL's");
    if (!desc || !hd_is_image_type(desc->image_type) || desc->num_mip_levels || desc->num_samples)
        return HD_FAIL(CL_INVALID_IMAGE_DESCRIPTOR,
                       "the descriptor is NULL, of no image type, or has mip levels or samples");
    struct hd_memory *image = *result;
    image->type = desc->image_type;
    image->image.pixel_bytes = hd_pixel_bytes(format);
    image->image.channel_order = format->image_channel_order;
    image->image.channel_type = format->image_channel_data_type;
    if ((status = set_sizes(image, desc)))
        return status;
    if (!hd_supports_format(format))
        return HD_REFUSE(image->object.context, "", CL_IMAGE_FORMAT_NOT_SUPPORTED,
                         "Heddle has no images of order 0x%x and type 0x%x; choose a format that "
                         "clGetSupportedImageFormats lists",
                         format->image_channel_order, format->image_channel_data_type);
    if (image->type == CL_MEM_OBJECT_IMAGE1D_BUFFER)
        return share_pixels(image, desc->buffer);
    if (desc->buffer && image->type == CL_MEM_OBJECT_IMAGE2D)
        return HD_FAIL(CL_INVALID_OPERATION, "a 2D image cannot be made from another object");
    if (desc->buffer)
        return HD_FAIL(CL_INVALID_IMAGE_DESCRIPTOR, "an image of this type takes no buffer");
    return allocate_pixels(image, desc, host_ptr);
}

cl_mem clCreateImageWithProperties(cl_context context, const cl_mem_properties *properties,
                                   cl_mem_flags flags, const cl_image_format *image_format,
                                   const cl_image_desc *image_desc, void *host_ptr,
                                   cl_int *errcode_ret) {
    HD_ENTER();
    struct hd_memory *image = NULL;
    cl_int status =
        create_image(context, properties, flags, image_format, image_desc, host_ptr, &image);
    return hd_finish(image, status, errcode_ret);
}

cl_mem clCreateImage(cl_context context, cl_mem_flags flags, const cl_image_format *image_format,
                     const cl_image_desc *image_desc, void *host_ptr, cl_int *errcode_ret) {
    HD_ENTER();
    return clCreateImageWithProperties(context, NULL, flags, image_format, image_desc, host_ptr,
                                       errcode_ret);
}

/* These calls of OpenCL 1.0 have no descriptor, and blame the size instead. */
static cl_mem create_old_image(cl_context context, cl_mem_flags flags,
                               const cl_image_format *format, cl_image_desc desc, void *host_ptr,
                               cl_int *errcode_ret) {
    cl_int status;
    cl_mem image = clCreateImage(context, flags, format, &desc, host_ptr, &status);
    return hd_result(image, status == CL_INVALID_IMAGE_DESCRIPTOR ? CL_INVALID_IMAGE_SIZE : status,
                     errcode_ret);
}

cl_mem clCreateImage2D(cl_context context, cl_mem_flags flags, const cl_image_format *image_format,
                       size_t image_width, size_t image_height, size_t image_row_pitch,
                       void *host_ptr, cl_int *errcode_ret) {
    HD_ENTER();
    cl_image_desc desc = {CL_MEM_OBJECT_IMAGE2D, image_width, image_height,
                          .image_row_pitch = image_row_pitch};
    return create_old_image(context, flags, image_format, desc, host_ptr, errcode_ret);
}

cl_mem clCreateImage3D(cl_context context, cl_mem_flags flags, const cl_image_format *image_format,
                       size_t image_width, size_t image_height, size_t image_depth,
                       size_t image_row_pitch, size_t image_slice_pitch, void *host_ptr,
                       cl_int *errcode_ret) {
    HD_ENTER();
    cl_image_desc desc = {CL_MEM_OBJECT_IMAGE3D,
                          image_width,
                          image_height,
                          image_depth > 1 ? image_depth : 0,
                          .image_row_pitch = image_row_pitch,
                          .image_slice_pitch = image_slice_pitch};
    return create_old_image(context, flags, image_format, desc, host_ptr, errcode_ret);
}

cl_int clGetImageInfo(cl_mem image, cl_image_info param_name, size_t param_value_size,
                      void *param_value, size_t *param_value_size_ret) {
    HD_ENTER();
    struct hd_query query = {param_value_size, param_value, param_value_size_ret};
    struct hd_memory *memory;
    cl_int status = HD_FIND(memory, image, HD_MEMORY);
    if (status)
        return status;
    if (!hd_is_image_type(memory->type))
        return HD_DECLINE(CL_INVALID_MEM_OBJECT, "%p is not an image", (void *)image);
    const struct hd_image_descriptor *layout = &memory->image;
    cl_image_format format = {layout->channel_order, layout->channel_type};
    switch (param_name) {
    case CL_IMAGE_FORMAT:
        return hd_answer(query, &format, sizeof format);
    case CL_IMAGE_ELEMENT_SIZE:
        return HD_ANSWER(query, size_t, layout->pixel_bytes);
    case CL_IMAGE_ROW_PITCH:
        return HD_ANSWER(query, size_t, layout->row_pitch);
    case CL_IMAGE_SLICE_PITCH:
        return HD_ANSWER(query, size_t, hd_has_slices(memory->type) ? layout->slice_pitch : 0);
    case CL_IMAGE_WIDTH:
        return HD_ANSWER(query, size_t, layout->width);
    case CL_IMAGE_HEIGHT:
        return HD_ANSWER(query, size_t, has_rows(memory->type) ? layout->height : 0);
    case CL_IMAGE_DEPTH:
        return HD_ANSWER(query, size_t, memory->type == CL_MEM_OBJECT_IMAGE3D ? layout->depth : 0);
    case CL_IMAGE_ARRAY_SIZE:
        return HD_ANSWER(query, size_t, hd_is_image_array(memory->type) ? layout->depth : 0);
    case CL_IMAGE_BUFFER:
        return HD_ANSWER(query, cl_mem, hd_handle(memory->parent));
    case CL_IMAGE_NUM_MIP_LEVELS:
    case CL_IMAGE_NUM_SAMPLES:
        return HD_ANSWER(query, cl_uint, 0);
    default:
        return hd_unknown_query(param_name);
    }
}

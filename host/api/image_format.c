/* Image formats: which there are, and how a colour lies in them. */
#include "host/api/memory.h"

#include <math.h>

#define CL_NAME(name) CL_##name,
static const cl_channel_order orders[] = {HD_IMAGE_ORDERS(CL_NAME)};
static const cl_channel_type types[] = {HD_IMAGE_TYPES(CL_NAME)};
enum { FORMAT_COUNT = HD_COUNT(orders) * HD_COUNT(types) + 1 };

static cl_image_format supported_format(size_t index) {
    if (index == FORMAT_COUNT - 1)
        return (cl_image_format){CL_BGRA, CL_UNORM_INT8};
    return (cl_image_format){orders[index / HD_COUNT(types)], types[index % HD_COUNT(types)]};
}

bool hd_supports_format(const cl_image_format *format) {
    for (size_t i = 0; i < FORMAT_COUNT; i++) {
        cl_image_format supported = supported_format(i);
        if (supported.image_channel_order == format->image_channel_order &&
            supported.image_channel_data_type == format->image_channel_data_type)
            return true;
    }
    return false;
}

static size_t channel_bytes(cl_channel_type type) {
    switch (type) {
    case CL_UNORM_INT8:
    case CL_SNORM_INT8:
    case CL_SIGNED_INT8:
    case CL_UNSIGNED_INT8:
        return 1;
    case CL_UNORM_INT16:
    case CL_SNORM_INT16:
    case CL_SIGNED_INT16:
    case CL_UNSIGNED_INT16:
    case CL_HALF_FLOAT:
        return 2;
    case CL_SIGNED_INT32:
    case CL_UNSIGNED_INT32:
    case CL_FLOAT:
        return 4;
    default:
        return 0;
    }
}

size_t hd_pixel_bytes(const cl_image_format *format) {
    cl_channel_type type = format->image_channel_data_type;
    size_t bytes = channel_bytes(type);
    switch (format->image_channel_order) {
    case CL_R:
    case CL_A:
    case CL_INTENSITY:
    case CL_LUMINANCE:
    case CL_DEPTH:
        return bytes;
    case CL_RG:
    case CL_RA:
    case CL_Rx:
        return 2 * bytes;
    case CL_RGx:
    case CL_sRGB:
        return 3 * bytes;
    case CL_RGB:
    case CL_RGBx:
        if (type == CL_UNORM_SHORT_565 || type == CL_UNORM_SHORT_555)
            return 2;
        return type == CL_UNORM_INT_101010 ? 4 : 0;
    case CL_RGBA:
        return type == CL_UNORM_INT_101010_2 ? 4 : 4 * bytes;
    case CL_BGRA:
    case CL_ARGB:
    case CL_ABGR:
    case CL_sRGBA:
    case CL_sBGRA:
    case CL_sRGBx:
        return bytes == 1 ? 4 : 0;
    default:
        return 0;
    }
}

static bool has_images(struct hd_context *context) {
    for (cl_uint i = 0; i < context->device_count; i++)
        if (hd_has_images(&context->devices[i]->driver.config))
            return true;
    return false;
}

cl_int hd_validate_image_support(cl_context handle) {
    struct hd_context *context;
    cl_int status = HD_FIND(context, handle, HD_CONTEXT);
    return status || has_images(context) ? status : hd_refuse_images(context, context->devices[0]);
}

cl_int clGetSupportedImageFormats(cl_context context, cl_mem_flags flags,
                                  cl_mem_object_type image_type, cl_uint num_entries,
                                  cl_image_format *image_formats, cl_uint *num_image_formats) {
    HD_ENTER();
    struct hd_context *found;
    cl_int status = HD_FIND(found, context, HD_CONTEXT);
    if (status || (status = hd_validate_memory_flags(flags & ~CL_MEM_KERNEL_READ_AND_WRITE)))
        return status;
    if (!hd_is_image_type(image_type) || (image_formats && !num_entries))
        return HD_FAIL(CL_INVALID_VALUE, "0x%x is no image type, or the list is empty", image_type);
    bool any = has_images(found) && !(flags & CL_MEM_KERNEL_READ_AND_WRITE);
    for (size_t i = 0; any && image_formats && i < hd_min(num_entries, FORMAT_COUNT); i++)
        image_formats[i] = supported_format(i);
    if (num_image_formats)
        *num_image_formats = any ? FORMAT_COUNT : 0;
    return CL_SUCCESS;
}

union channel {
    float real;
    int32_t signed_integer;
    uint32_t bits;
};

/* Saturates, rounds to nearest even, and makes NaN 0. */
static uint32_t saturate(double value, double lowest, double highest) {
    return isnan(value) ? 0 : (uint32_t)llrint(fmin(fmax(value, lowest), highest));
}

static uint32_t pack_channel(cl_channel_type type, union channel channel) {
    double unsigned_max = (double)(UINT32_MAX >> (32 - 8 * channel_bytes(type)));
    double signed_max = floor(unsigned_max / 2);
    switch (type) {
    case CL_UNORM_INT8:
    case CL_UNORM_INT16:
        return saturate(channel.real * (float)unsigned_max, 0, unsigned_max);
    case CL_SNORM_INT8:
    case CL_SNORM_INT16:
        return saturate(channel.real * (float)signed_max, -signed_max - 1, signed_max);
    case CL_SIGNED_INT8:
    case CL_SIGNED_INT16:
        return saturate(channel.signed_integer, -signed_max - 1, signed_max);
    case CL_UNSIGNED_INT8:
    case CL_UNSIGNED_INT16:
        return saturate(channel.bits, 0, unsigned_max);
    case CL_HALF_FLOAT:
        return cl_half_from_float(channel.real, CL_HALF_RTE);
    default:
        return channel.bits;
    }
}

void hd_pack_color(const struct hd_image_descriptor *image, const void *color, uint8_t *pixel) {
    size_t bytes = channel_bytes(image->channel_type);
    for (size_t i = 0; bytes && i * bytes < image->pixel_bytes; i++) {
        union channel channel;
        size_t source = image->channel_order == CL_BGRA && i < 3 ? 2 - i : i;
        memcpy(&channel, (const uint8_t *)color + source * sizeof channel, sizeof channel);
        uint32_t packed = pack_channel(image->channel_type, channel);
        memcpy(pixel + i * bytes, &packed, bytes);
    }
}

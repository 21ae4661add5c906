/* write_image*. A write outside the image does nothing. */
#include "compiler/library/half.h"
#include "compiler/library/image.h"

/* Stores the low bits of each channel that the format has, in as few accesses as can be. */
static INLINE void store_channels(uint order, uint type, uint address, uint4 channels) {
    uint size = channel_bytes(type), bytes = channel_count(order) * size;
    uint4 words = channels;
    if (size == 1)
        words.x = (channels.x & 0xff) + ((channels.y & 0xff) << 8) + ((channels.z & 0xff) << 16) + (channels.w << 24);
    else if (size == 2)
        words.xy = (channels.even & 0xffff) + (channels.odd << 16);

    global uint *to = (global uint *)address;
    if (bytes == 1)
        *(global uchar *)to = channels.x;
    else if (bytes == 2)
        *(global ushort *)to = size == 1 ? (channels.x & 0xff) + (channels.y << 8) : channels.x;
    else
        to[0] = words.x;
    if (bytes > 4)
        to[1] = words.y;
    if (bytes > 8)
        to[2] = words.z, to[3] = words.w;
}

/* A call keeps the build of a kernel for any format short. */
static OUT_OF_LINE __attribute__((const)) uint to_half(float channel) {
    return float_to_half(channel, ROUND_rte);
}

void FOR_FORMAT(write_float, uint address, float4 pixel) {
    pixel = order == CLK_BGRA ? pixel.zyxw : pixel;
    uint4 channels = as_uint4(pixel);
    int most = channel_bytes(type) == 1 ? UCHAR_MAX : USHRT_MAX;
    if (type == CLK_UNORM_INT8 || type == CLK_UNORM_INT16) {
        channels = min(convert_uint4(convert_ushort4_sat_rte(pixel * (float)most)), (uint)most);
    } else if (type == CLK_SNORM_INT8 || type == CLK_SNORM_INT16) {
        most /= 2;
        channels = as_uint4(clamp(convert_int4(convert_short4_sat_rte(pixel * (float)most)), (int4)~most, (int4)most));
    } else if (type == CLK_HALF_FLOAT) {
        channels = (uint4)(to_half(pixel.x), to_half(pixel.y), to_half(pixel.z), to_half(pixel.w));
    }
    store_channels(order, type, address, channels);
}

void FOR_FORMAT(write_int, uint address, int4 pixel) {
    int most = INT_MAX >> (32 - 8 * channel_bytes(type));
    store_channels(order, type, address, as_uint4(min(max(pixel, ~most), most)));
}

void FOR_FORMAT(write_uint, uint address, uint4 pixel) {
    store_channels(order, type, address, min(pixel, UINT_MAX >> (32 - 8 * channel_bytes(type))));
}

#define WRITE(name, type, image_type, width, ...) \
    BUILTIN INLINE void name(write_only image_type image, int##width at, type##4 pixel) { \
        descriptor d = DESCRIPTOR(image); \
        if (is_inside(d, WIDEN##width(int, at), __VA_ARGS__)) \
            IN_FORMAT_OF(d, write_##type, pixel_address(d, WIDEN##width(int, at), __VA_ARGS__), pixel); \
    }
#define WRITES(...)                                                                                \
    WRITE(write_imagef, float, __VA_ARGS__)                                                        \
    WRITE(write_imagei, int, __VA_ARGS__) WRITE(write_imageui, uint, __VA_ARGS__)
EACH_IMAGE(WRITES)

/* write_image*. A write outside the image does nothing. */
#include "compiler/library/half.h"
#include "compiler/library/image.h"

/* Stores `convert` of each `channel` that the format has. */
#define STORE_CHANNELS(stored, convert)                                                            \
    for (uint i = 0; i < image->pixel_bytes / sizeof(stored); i++, pixel = pixel.yzwx) {           \
        __auto_type channel = pixel.x;                                                             \
        ((global stored *)address)[i] = convert;                                                   \
    }
#define STORE_NORMALIZED(stored, most)                                                             \
    STORE_CHANNELS(stored, convert_##stored##_sat_rte(channel * most))

static OUT_OF_LINE void store_float(descriptor image, uint address, float4 pixel) {
    uint type = image->channel_type;
    if (image->channel_order == CLK_BGRA)
        pixel = pixel.zyxw;
    if (type == CLK_FLOAT)
        STORE_CHANNELS(float, channel)
    else if (type == CLK_UNORM_INT8)
        STORE_NORMALIZED(uchar, UCHAR_MAX)
    else if (type == CLK_UNORM_INT16)
        STORE_NORMALIZED(ushort, USHRT_MAX)
    else if (type == CLK_SNORM_INT8)
        STORE_NORMALIZED(char, CHAR_MAX)
    else if (type == CLK_SNORM_INT16)
        STORE_NORMALIZED(short, SHRT_MAX)
    else if (type == CLK_HALF_FLOAT)
        STORE_CHANNELS(ushort, float_to_half(channel, ROUND_rte))
}

#define STORE_INTEGERS(u, SIGNEDNESS)                                                              \
    static OUT_OF_LINE void store_##u##int(descriptor image, uint address, u##int4 pixel) {        \
        if (image->channel_type == CLK_##SIGNEDNESS##_INT32)                                       \
            STORE_CHANNELS(u##int, channel)                                                        \
        else if (image->channel_type == CLK_##SIGNEDNESS##_INT16)                                  \
            STORE_CHANNELS(u##short, convert_##u##short_sat(channel))                              \
        else                                                                                       \
            STORE_CHANNELS(u##char, convert_##u##char_sat(channel))                                \
    }
STORE_INTEGERS(, SIGNED)
STORE_INTEGERS(u, UNSIGNED)

#define WRITE(name, type, image_type, width, ...)                                                  \
    BUILTIN INLINE void name(write_only image_type image, int##width at, type##4 pixel) {          \
        uint address = pixel_address(DESCRIPTOR(image), WIDEN##width(int, at), __VA_ARGS__);       \
        if (address)                                                                               \
            store_##type(DESCRIPTOR(image), address, pixel);                                       \
    }
#define WRITES(...)                                                                                \
    WRITE(write_imagef, float, __VA_ARGS__)                                                        \
    WRITE(write_imagei, int, __VA_ARGS__) WRITE(write_imageui, uint, __VA_ARGS__)
EACH_IMAGE(WRITES)

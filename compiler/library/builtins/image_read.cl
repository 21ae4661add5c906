/* read_image*, by the formulas of the OpenCL specification. Addressing is inlined, since a sampler
 * is usually a constant. A format is known only at run time, so decoding is a call. */
#include "compiler/library/half.h"
#include "compiler/library/image.h"

#define SAMPLER_BITS(sampler) ((uint)__builtin_astype(sampler, constant void *))

/* Clang calls this for a sampler that the program defines. */
constant void *__translate_sampler_initializer(int bits) {
    return (constant void *)bits;
}

/* Returns the pixel, with `convert` applied to each stored `channel` and `one` for no alpha. */
#define RETURN_CHANNELS(stored, convert, one)                                                      \
    do {                                                                                           \
        const global stored *channels = (const global stored *)address;                            \
        stored channel = channels[0];                                                              \
        pixel.x = convert;                                                                         \
        pixel.w = one;                                                                             \
        if (order == CLK_R)                                                                        \
            return pixel;                                                                          \
        channel = channels[1], pixel.y = convert;                                                  \
        if (order == CLK_RG)                                                                       \
            return pixel;                                                                          \
        channel = channels[2], pixel.z = convert;                                                  \
        channel = channels[3], pixel.w = convert;                                                  \
        return sizeof(stored) == 1 && order == CLK_BGRA ? pixel.zyxw : pixel;                      \
    } while (0)

#define RETURN_NORMALIZED(stored, most)                                                            \
    RETURN_CHANNELS(stored, max((int)channel, -most) * (1.0f / most), 1)

static OUT_OF_LINE float4 fetch_float(descriptor image, uint address) {
    uint order = image->channel_order, type = image->channel_type;
    float4 pixel = 0;
    if (!address)
        return (float4)(0, 0, 0, order == CLK_R || order == CLK_RG ? 1.0f : 0);
    if (type == CLK_FLOAT)
        RETURN_CHANNELS(float, channel, 1);
    if (type == CLK_UNORM_INT8)
        RETURN_NORMALIZED(uchar, UCHAR_MAX);
    if (type == CLK_UNORM_INT16)
        RETURN_NORMALIZED(ushort, USHRT_MAX);
    if (type == CLK_SNORM_INT8)
        RETURN_NORMALIZED(char, CHAR_MAX);
    if (type == CLK_SNORM_INT16)
        RETURN_NORMALIZED(short, SHRT_MAX);
    if (type == CLK_HALF_FLOAT)
        RETURN_CHANNELS(ushort, half_to_float(channel), 1);
    return pixel;
}

#define FETCH_INTEGERS(u, SIGNEDNESS)                                                              \
    static OUT_OF_LINE u##int4 fetch_##u##int(descriptor image, uint address) {                    \
        uint order = image->channel_order, type = image->channel_type;                             \
        u##int4 pixel = 0;                                                                         \
        if (!address)                                                                              \
            return (u##int4)(0, 0, 0, order == CLK_R || order == CLK_RG);                          \
        if (type == CLK_##SIGNEDNESS##_INT32)                                                      \
            RETURN_CHANNELS(u##int, channel, 1);                                                   \
        if (type == CLK_##SIGNEDNESS##_INT16)                                                      \
            RETURN_CHANNELS(u##short, channel, 1);                                                 \
        RETURN_CHANNELS(u##char, channel, 1);                                                      \
    }
FETCH_INTEGERS(, SIGNED)
FETCH_INTEGERS(u, UNSIGNED)

static INLINE int size_along(descriptor image, int axis) {
    return axis == 0 ? image->width : axis == 1 ? image->height : image->depth;
}

static INLINE int limit(int index, int size) {
    return index < 0 ? 0 : index < size ? index : size - 1;
}

/* The coordinate in pixels. */
static INLINE float scale(float coordinate, int size, uint sampler) {
    uint mode = sampler & HD_SAMPLER_ADDRESS_MASK;
    if (mode == HD_SAMPLER_REPEAT)
        coordinate -= __builtin_floorf(coordinate);
    if (mode == HD_SAMPLER_MIRRORED_REPEAT)
        coordinate = __builtin_fabsf(coordinate - 2 * __builtin_rintf(0.5f * coordinate));
    return sampler & HD_SAMPLER_NORMALIZED ? coordinate * size : coordinate;
}

/* The other modes leave an index outside, where it reads the border. */
static INLINE int wrap(int index, int size, uint sampler) {
    uint mode = sampler & HD_SAMPLER_ADDRESS_MASK;
    if (mode == HD_SAMPLER_REPEAT)
        return index < 0 ? index + size : index < size ? index : index - size;
    if (mode == HD_SAMPLER_CLAMP_TO_EDGE || mode == HD_SAMPLER_MIRRORED_REPEAT)
        return limit(index, size);
    return index;
}

static INLINE uint wrapped_address(descriptor image, uint sampler, int4 at, int dimensions,
                                   bool is_array) {
    UNROLLED for (int axis = 0; axis < 3; axis++) {
        if (axis < dimensions)
            at[axis] = wrap(at[axis], size_along(image, axis), sampler);
        else if (is_array && axis == dimensions)
            at[axis] = limit(at[axis], image->depth);
    }
    return pixel_address(image, at, dimensions, is_array);
}

/* The pixel that holds the point `shift` before the coordinates, and how far into it that is. */
static INLINE int4 locate(descriptor image, uint sampler, float4 at, int dimensions, float shift,
                          float4 *fraction) {
    int4 index = 0;
    UNROLLED for (int axis = 0; axis < 3; axis++) {
        float whole = __builtin_rintf(at[axis]);
        if (axis < dimensions) {
            float point = scale(at[axis], size_along(image, axis), sampler) - shift;
            whole = __builtin_floorf(point);
            (*fraction)[axis] = point - whole;
        }
        index[axis] = convert_int_sat(whole);
    }
    return index;
}

static INLINE uint nearest_address(descriptor image, uint sampler, float4 at, int dimensions,
                                   bool is_array) {
    float4 fraction;
    int4 index = locate(image, sampler, at, dimensions, 0, &fraction);
    return wrapped_address(image, sampler, index, dimensions, is_array);
}

static INLINE float4 blend(descriptor image, uint sampler, float4 at, int dimensions,
                           bool is_array) {
    float4 fraction, sum = 0;
    int4 first = locate(image, sampler, at, dimensions, 0.5f, &fraction);
    for (int corner = 0; corner < 1 << dimensions; corner++) {
        int4 index = first;
        float weight = 1;
        UNROLLED for (int axis = 0; axis < 3; axis++) {
            if (axis >= dimensions)
                break;
            bool is_far = corner >> axis & 1;
            index[axis] += is_far && first[axis] < INT_MAX;
            weight *= is_far ? fraction[axis] : 1 - fraction[axis];
        }
        uint address = wrapped_address(image, sampler, index, dimensions, is_array);
        sum = __builtin_elementwise_fma((float4)weight, fetch_float(image, address), sum);
    }
    return sum;
}

#define READ_WITHOUT_SAMPLER(name, type, image_type, width, ...)                                   \
    BUILTIN INLINE type##4 name(read_only image_type image, int##width at) {                       \
        descriptor d = DESCRIPTOR(image);                                                          \
        return fetch_##type(d, wrapped_address(d, 0, WIDEN##width(int, at), __VA_ARGS__));         \
    }
#define READS_WITHOUT_SAMPLER(...)                                                                 \
    READ_WITHOUT_SAMPLER(read_imagef, float, __VA_ARGS__)                                          \
    READ_WITHOUT_SAMPLER(read_imagei, int, __VA_ARGS__)                                            \
    READ_WITHOUT_SAMPLER(read_imageui, uint, __VA_ARGS__)
EACH_IMAGE(READS_WITHOUT_SAMPLER)

/* Only floats are filtered. */
#define FILTER_float(...)                                                                          \
    if (bits & HD_SAMPLER_LINEAR)                                                                  \
    return blend(__VA_ARGS__)
#define FILTER_int(...)
#define FILTER_uint(...)

#define READ(name, type, image_type, width, ...)                                                   \
    BUILTIN INLINE type##4 name(read_only image_type image, sampler_t sampler, int##width at) {    \
        descriptor d = DESCRIPTOR(image);                                                          \
        uint bits = SAMPLER_BITS(sampler);                                                         \
        return fetch_##type(d, wrapped_address(d, bits, WIDEN##width(int, at), __VA_ARGS__));      \
    }                                                                                              \
    BUILTIN INLINE type##4 name(read_only image_type image, sampler_t sampler, float##width at) {  \
        descriptor d = DESCRIPTOR(image);                                                          \
        uint bits = SAMPLER_BITS(sampler);                                                         \
        FILTER_##type(d, bits, WIDEN##width(float, at), __VA_ARGS__);                              \
        return fetch_##type(d, nearest_address(d, bits, WIDEN##width(float, at), __VA_ARGS__));    \
    }
#define READS(...)                                                                                 \
    READ(read_imagef, float, __VA_ARGS__)                                                          \
    READ(read_imagei, int, __VA_ARGS__) READ(read_imageui, uint, __VA_ARGS__)
EACH_SAMPLED_IMAGE(READS)

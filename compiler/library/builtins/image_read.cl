/* read_image*, by the formulas of the OpenCL specification. Addressing is inlined, since a sampler
 * is usually a constant. Decoding is a call until the format is known. */
#include "compiler/library/half.h"
#include "compiler/library/image.h"

#define SAMPLER_BITS(sampler) ((uint)__builtin_astype(sampler, constant void *))

/* Clang calls this for a sampler that the program defines. */
constant void *__translate_sampler_initializer(int bits) {
    return (constant void *)bits;
}

/* The words of a pixel, with zeros after its end. The border is all zeros, in every format. */
static INLINE uint4 load_words(uint order, uint type, uint address, bool exists) {
    uint bytes = channel_count(order) * channel_bytes(type);
    const global uint *from = (const global uint *)address;
    uint4 words = 0;
    if (exists) {
        words.x = bytes == 1 ? *(const global uchar *)from : bytes == 2 ? *(const global ushort *)from : from[0];
        if (bytes > 4)
            words.y = from[1];
        if (bytes > 8)
            words.zw = (uint2)(from[2], from[3]);
    }
    return words;
}

/* The channels in memory's order, each at the top of a word. */
static INLINE uint4 load_channels(uint order, uint type, uint address, bool exists) {
    uint4 words = load_words(order, type, address, exists);
    uint bytes = channel_bytes(type);
    return bytes == 1 ? words.xxxx << (uint4)(24, 16, 8, 0) : bytes == 2 ? words.xxyy << (uint4)(16, 0, 16, 0) : words;
}

#define READ_INTEGERS(u) \
    u##int4 FOR_FORMAT(read_##u##int, uint address, bool exists) { \
        uint4 channels = load_channels(order, type, address, exists); \
        u##int4 pixel = as_##u##int4(channels) >> (32 - 8 * channel_bytes(type)); \
        pixel.w = channel_count(order) < 4 ? 1 : pixel.w; \
        return pixel; \
    }
READ_INTEGERS()
READ_INTEGERS(u)

/* A call keeps the build of a kernel for any format short. */
static OUT_OF_LINE __attribute__((const)) float from_half(uint channel) {
    return half_to_float(channel);
}

/* The channels in some unit. A filter blends these, and then needs only one `to_colour`. */
float4 FOR_FORMAT(read_levels, uint address, bool exists) {
    if (type == CLK_UNORM_INT8) {
        /* The unit makes up for the shifts that this leaves out. */
        uint word = load_words(order, type, address, exists).x;
        return convert_float4((uint4)(word & 0xff, word & 0xff00, word & 0xff0000, word >> 24));
    }
    uint4 channels = load_channels(order, type, address, exists);
    if (type == CLK_FLOAT)
        return as_float4(channels);
    if (type == CLK_SNORM_INT8 || type == CLK_SNORM_INT16) {
        int spare = type == CLK_SNORM_INT8 ? 24 : 16;
        return convert_float4(max(as_int4(channels) >> spare, -(INT_MAX >> spare)));
    }
    channels >>= 16;
    if (type == CLK_UNORM_INT16)
        return convert_float4(channels);
    return (float4)(from_half(channels.x), from_half(channels.y), from_half(channels.z), from_half(channels.w));
}

float4 FOR_FORMAT(to_colour, float4 levels) {
    if (type == CLK_UNORM_INT8)
        levels *= 1.0f / UCHAR_MAX * (float4)(1, 0x1p-8f, 0x1p-16f, 1);
    else if (type != CLK_FLOAT && type != CLK_HALF_FLOAT)
        levels *= type == CLK_UNORM_INT16 ? 1.0f / USHRT_MAX : type == CLK_SNORM_INT8 ? 1.0f / CHAR_MAX : 1.0f / SHRT_MAX;
    if (channel_count(order) < 4)
        return (float4)(levels.x, order == CLK_R ? 0 : levels.y, 0, 1);
    return order == CLK_BGRA ? levels.zyxw : levels;
}

static INLINE int size_along(descriptor image, int axis) {
    return axis == 0 ? image->width : axis == 1 ? image->height : image->depth;
}

static INLINE int limit(int index, int size) {
    return min(max(index, 0), size - 1);
}

static INLINE uint mode_of(uint sampler) {
    return sampler & HD_SAMPLER_ADDRESS_MASK;
}

/* Whether an index outside stays there, and reads the border. */
static INLINE bool has_border(uint sampler) {
    return mode_of(sampler) == HD_SAMPLER_ADDRESS_NONE || mode_of(sampler) == HD_SAMPLER_CLAMP;
}

/* The coordinate in pixels. */
static INLINE float scale(float coordinate, int size, uint sampler) {
    if (mode_of(sampler) == HD_SAMPLER_REPEAT)
        coordinate -= __builtin_floorf(coordinate);
    if (mode_of(sampler) == HD_SAMPLER_MIRRORED_REPEAT)
        coordinate = __builtin_fabsf(coordinate - 2 * __builtin_rintf(0.5f * coordinate));
    return sampler & HD_SAMPLER_NORMALIZED ? coordinate * size : coordinate;
}

static INLINE int wrap(int index, int size, uint sampler) {
    /* -1 becomes the last pixel, and so does any index that OpenCL does not allow here. */
    if (mode_of(sampler) == HD_SAMPLER_REPEAT)
        return index == size ? 0 : smaller(index, size - 1);
    return has_border(sampler) ? index : limit(index, size);
}

struct texel {
    uint address;
    bool exists;
};

static INLINE struct texel texel_at(descriptor image, uint sampler, int4 at, int dimensions,
                                    bool is_array) {
    UNROLLED for (int axis = 0; axis < 3; axis++) {
        if (axis < dimensions)
            at[axis] = wrap(at[axis], size_along(image, axis), sampler);
        else if (is_array && axis == dimensions)
            at[axis] = limit(at[axis], image->depth);
    }
    return (struct texel){pixel_address(image, at, dimensions, is_array), !has_border(sampler) || is_inside(image, at, dimensions, false)};
}

#define FETCH(type, name) \
    static INLINE type##4 fetch_##name(descriptor image, struct texel texel) { \
        return IN_FORMAT_OF(image, read_##name, texel.address, texel.exists); \
    }
FETCH(int, int)
FETCH(uint, uint)
FETCH(float, levels)

static INLINE float4 fetch_float(descriptor image, struct texel texel) {
    return IN_FORMAT_OF(image, to_colour, fetch_levels(image, texel));
}

static INLINE struct texel nearest_texel(descriptor image, uint sampler, float4 at, int dimensions,
                                         bool is_array) {
    int4 index = convert_int4_sat_rte(at);
    UNROLLED for (int axis = 0; axis < 3; axis++) {
        if (axis >= dimensions)
            break;
        /* Without a border, it does not matter how a negative point is rounded. */
        float point = scale(at[axis], size_along(image, axis), sampler);
        index[axis] = has_border(sampler) ? convert_int_sat_rtn(point) : convert_int_sat(point);
    }
    return texel_at(image, sampler, index, dimensions, is_array);
}

static INLINE float4 blend(descriptor image, uint sampler, float4 at, int dimensions,
                           bool is_array) {
    int4 first = convert_int4_sat_rte(at);
    float4 fraction = 0, sum = 0;
    UNROLLED for (int axis = 0; axis < 3; axis++) {
        if (axis >= dimensions)
            break;
        /* Both limits are for points too far off for an int. */
        float point = scale(at[axis], size_along(image, axis), sampler) - 0.5f;
        first[axis] = min(convert_int_sat_rtn(point), INT_MAX - 1);
        fraction[axis] = as_float(smaller(as_uint(point - first[axis]), ONE));
    }
    UNROLLED for (int corner = 0; corner < 8; corner++) {
        if (corner >= 1 << dimensions)
            break;
        int4 index = first;
        float weight = 1;
        UNROLLED for (int axis = 0; axis < 3; axis++) {
            if (axis >= dimensions)
                break;
            bool is_far = corner >> axis & 1;
            index[axis] += is_far;
            weight *= is_far ? fraction[axis] : 1 - fraction[axis];
        }
        float4 levels = fetch_levels(image, texel_at(image, sampler, index, dimensions, is_array));
        sum = corner ? __builtin_elementwise_fma((float4)weight, levels, sum) : weight * levels;
    }
    return IN_FORMAT_OF(image, to_colour, sum);
}

#define READ_WITHOUT_SAMPLER(name, type, image_type, width, ...)                                   \
    BUILTIN INLINE type##4 name(read_only image_type image, int##width at) {                       \
        descriptor d = DESCRIPTOR(image);                                                          \
        return fetch_##type(d, texel_at(d, 0, WIDEN##width(int, at), __VA_ARGS__));         \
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
        return fetch_##type(d, texel_at(d, bits, WIDEN##width(int, at), __VA_ARGS__));      \
    }                                                                                              \
    BUILTIN INLINE type##4 name(read_only image_type image, sampler_t sampler, float##width at) {  \
        descriptor d = DESCRIPTOR(image);                                                          \
        uint bits = SAMPLER_BITS(sampler);                                                         \
        FILTER_##type(d, bits, WIDEN##width(float, at), __VA_ARGS__);                              \
        return fetch_##type(d, nearest_texel(d, bits, WIDEN##width(float, at), __VA_ARGS__));    \
    }
#define READS(...)                                                                                 \
    READ(read_imagef, float, __VA_ARGS__)                                                          \
    READ(read_imagei, int, __VA_ARGS__) READ(read_imageui, uint, __VA_ARGS__)
EACH_SAMPLED_IMAGE(READS)

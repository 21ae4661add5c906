/* What the image functions share. An image argument is the address of its descriptor. */
#ifndef HEDDLE_LIBRARY_IMAGE_H
#define HEDDLE_LIBRARY_IMAGE_H

#include "compiler/library/overloads.h"
#include "hw/abi/binary.h"

/* No kernel changes a descriptor, so loads from it may be shared and hoisted. */
typedef constant struct hd_image_descriptor *descriptor;
#define DESCRIPTOR(image) __builtin_astype(image, descriptor)

/* X(image type, coordinates, dimensions, is an array) */
#define EACH_SAMPLED_IMAGE(X)                                                                      \
    X(image1d_t, , 1, false)                                                                       \
    X(image1d_array_t, 2, 1, true)                                                                 \
    X(image2d_t, 2, 2, false)                                                                      \
    X(image2d_array_t, 4, 2, true)                                                                 \
    X(image3d_t, 4, 3, false)
#define EACH_IMAGE(X) EACH_SAMPLED_IMAGE(X) X(image1d_buffer_t, , 1, false)

/* Coordinates of any length as four. */
#define WIDEN(type, coordinates) ((type##4)(coordinates))
#define WIDEN2(type, coordinates) ((type##4)(coordinates, 0, 0))
#define WIDEN4(type, coordinates) (coordinates)

/* A function whose first two parameters are a format. opencl/Variants.cpp knows these by their
 * names, and where the format is known it inlines what is left of them. */
#define FOR_FORMAT(name, ...) OUT_OF_LINE __heddle_pixel_##name(uint order, uint type, __VA_ARGS__)
#define IN_FORMAT_OF(image, name, ...)                                                             \
    __heddle_pixel_##name((image)->channel_order, (image)->channel_type, __VA_ARGS__)

static INLINE inline uint channel_count(uint order) {
    return order == CLK_R ? 1 : order == CLK_RG ? 2 : 4;
}

static INLINE inline uint channel_bytes(uint type) {
#define BIT(name) (1u << (CLK_##name - CLK_SNORM_INT8))
    uint bit = 1u << (type - CLK_SNORM_INT8);
    return bit & (BIT(UNORM_INT8) | BIT(SNORM_INT8) | BIT(SIGNED_INT8) | BIT(UNSIGNED_INT8)) ? 1
           : bit & (BIT(FLOAT) | BIT(SIGNED_INT32) | BIT(UNSIGNED_INT32))                    ? 4
                                                                                             : 2;
#undef BIT
}

/* An array's layer follows its other coordinates. */
static INLINE inline uint4 pixel_place(int4 at, int dimensions, bool is_array) {
    return (uint4)(at.x, dimensions > 1 ? at.y : 0,
                   is_array         ? at[dimensions]
                   : dimensions > 2 ? at.z
                                    : 0,
                   0);
}

static INLINE inline bool is_inside(descriptor image, int4 at, int dimensions, bool is_array) {
    uint4 place = pixel_place(at, dimensions, is_array);
    return (place.x < image->width) & (dimensions < 2 || place.y < image->height) &
           ((dimensions < 3 && !is_array) || place.z < image->depth);
}

static INLINE inline uint pixel_address(descriptor image, int4 at, int dimensions, bool is_array) {
    uint4 place = pixel_place(at, dimensions, is_array);
    return image->data + place.z * image->slice_pitch + place.y * image->row_pitch +
           place.x * image->pixel_bytes;
}

#endif

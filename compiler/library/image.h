/* What the image functions share. An image argument is the address of its descriptor. */
#ifndef HEDDLE_LIBRARY_IMAGE_H
#define HEDDLE_LIBRARY_IMAGE_H

#include "compiler/library/overloads.h"
#include "hw/abi/binary.h"

/* No kernel changes a descriptor, so loads from it may be shared and hoisted. */
typedef constant struct hd_image_descriptor *descriptor;
#define DESCRIPTOR(image) ((descriptor)(uint)__builtin_astype(image, global void *))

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

/* The pixel's address, or 0 for the border. An array's layer follows its other coordinates. */
static INLINE inline uint pixel_address(descriptor image, int4 at, int dimensions, bool is_array) {
    uint x = at.x, y = dimensions > 1 ? at.y : 0;
    uint z = is_array ? at[dimensions] : dimensions > 2 ? at.z : 0;
    bool inside = (x < image->width) & (dimensions < 2 || y < image->height) &
                  ((dimensions < 3 && !is_array) || z < image->depth);
    uint address =
        image->data + x * image->pixel_bytes + y * image->row_pitch + z * image->slice_pitch;
    return inside ? address : 0;
}

#endif

/* get_image_*. */
#include "compiler/library/image.h"

#define QUERY_WITH(access, result, name, image_type, ...)                                          \
    BUILTIN result get_image_##name(access image_type image) {                                     \
        descriptor d = DESCRIPTOR(image);                                                          \
        return (result)(__VA_ARGS__);                                                              \
    }
#define QUERY(...) QUERY_WITH(read_only, __VA_ARGS__) QUERY_WITH(write_only, __VA_ARGS__)

#define QUERIES_OF_ALL(image_type, ...)                                                            \
    QUERY(int, width, image_type, d->width)                                                        \
    QUERY(int, channel_order, image_type, d->channel_order)                                        \
    QUERY(int, channel_data_type, image_type, d->channel_type)
EACH_IMAGE(QUERIES_OF_ALL)

QUERY(int, height, image2d_t, d->height)
QUERY(int, height, image2d_array_t, d->height)
QUERY(int, height, image3d_t, d->height)
QUERY(int, depth, image3d_t, d->depth)
QUERY(size_t, array_size, image1d_array_t, d->depth)
QUERY(size_t, array_size, image2d_array_t, d->depth)
QUERY(int2, dim, image2d_t, d->width, d->height)
QUERY(int2, dim, image2d_array_t, d->width, d->height)
QUERY(int4, dim, image3d_t, d->width, d->height, d->depth, 0)

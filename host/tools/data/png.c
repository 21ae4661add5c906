/* Pictures, as rows of pixels of 1 to 4 samples. A sample keeps its stored value, so this uses
 * libpng's full interface: the simplified one corrects gamma. */
#include "host/base/numbers.h"
#include "host/tools/data/formats.h"

#include <math.h>
#include <png.h>
#include <stdlib.h>
#include <string.h>

enum { GREY = 1, RGBA = 4 };

struct picture {
    size_t rows, columns;
    unsigned channels, bits;
    uint8_t *samples; /* Of 8 bits, or of 16 with the high byte first */
};

static size_t row_bytes(const struct picture *picture) {
    return picture->columns * picture->channels * picture->bits / 8;
}

static void fail(png_struct *png, const char *message) {
    hd_error_format(png_get_error_ptr(png), "libpng cannot use it: %s", message);
    png_longjmp(png, 1);
}

static void ignore(png_struct *png, const char *warning) {
    (void)png, (void)warning;
}

/* ---- Reading ---- */

static bool decode(png_struct *png, png_info *info, struct picture *picture, struct hd_array *array,
                   struct hd_error *error) {
    if (setjmp(png_jmpbuf(png)))
        return false;
    png_read_info(png, info);
    /* A palette becomes its colours, and grey of fewer bits becomes 0 to 255. */
    if (png_get_color_type(png, info) == PNG_COLOR_TYPE_PALETTE)
        png_set_palette_to_rgb(png);
    else if (png_get_bit_depth(png, info) < 8)
        png_set_expand_gray_1_2_4_to_8(png);
    if (array->type.width == RGBA && png_get_color_type(png, info) & PNG_COLOR_MASK_COLOR)
        png_set_add_alpha(png, UINT16_MAX, PNG_FILLER_AFTER);
    int passes = png_set_interlace_handling(png);
    png_read_update_info(png, info);
    *picture = (struct picture){png_get_image_height(png, info), png_get_image_width(png, info),
                                png_get_channels(png, info), png_get_bit_depth(png, info), NULL};
    if (array->type.width > 1 && array->type.width != picture->channels)
        return HD_ERROR(error,
                        "its pixels have %u samples, and the vectors %u; put a type first, "
                        "such as uchar: for the samples in a row",
                        picture->channels, array->type.width);
    array->shape = (struct hd_shape){true,
                                     picture->channels == GREY ? 2 : 3,
                                     {picture->rows, picture->columns, picture->channels},
                                     .sample_bits = picture->bits};
    if (!hd_allocate_numbers(array, hd_shape_numbers(&array->shape), error))
        return false;
    if (!(picture->samples = calloc(picture->rows, row_bytes(picture))))
        return HD_NO_MEMORY(error);
    for (int pass = 0; pass < passes; pass++)
        for (size_t row = 0; row < picture->rows; row++)
            png_read_row(png, picture->samples + row * row_bytes(picture), NULL);
    png_read_end(png, NULL);
    return true;
}

static bool take_samples(const struct picture *picture, const struct hd_array *array,
                         struct hd_error *error) {
    for (size_t i = 0, count = hd_count_numbers(array); i < count; i++) {
        const uint8_t *at = picture->samples + i * picture->bits / 8;
        unsigned sample = picture->bits == 8 ? at[0] : (unsigned)at[0] << 8 | at[1];
        if (!hd_set_number(array, i, sample)) {
            struct hd_error wanted = hd_describe_number(array->type);
            return HD_ERROR(error, "its samples have %u bits, and %u is not %s", picture->bits,
                            sample, wanted.text);
        }
    }
    return true;
}

bool hd_read_png(struct hd_bytes bytes, struct hd_array *array, struct hd_error *error) {
    FILE *in = fmemopen(bytes.data, bytes.size, "r");
    png_struct *png = png_create_read_struct(PNG_LIBPNG_VER_STRING, error, fail, ignore);
    png_info *info = png_create_info_struct(png);
    struct picture picture = {0};
    png_init_io(png, in);
    bool read = in && info ? decode(png, info, &picture, array, error) &&
                                 take_samples(&picture, array, error)
                           : HD_NO_MEMORY(error);
    png_destroy_read_struct(&png, &info, NULL);
    free(picture.samples);
    if (in)
        fclose(in);
    return read;
}

/* ---- Writing ---- */

/* Has no rows unless the array is a picture. */
static struct picture picture_of(const struct hd_array *array) {
    const struct hd_shape *shape = &array->shape;
    size_t channels = shape->rank == 3 ? shape->size[2] : array->type.width;
    if (!shape->is_known || shape->rank < 2 || shape->rank > 3 || channels > RGBA ||
        hd_count_numbers(array) % (shape->size[0] * channels))
        return (struct picture){0};
    unsigned bits = shape->sample_bits ? shape->sample_bits : array->type.bytes == 2 ? 16 : 8;
    return (struct picture){shape->size[0], hd_count_numbers(array) / shape->size[0] / channels,
                            (unsigned)channels, array->type.bytes == 1 ? 8 : bits, NULL};
}

bool hd_is_picture(const struct hd_array *array) {
    return picture_of(array).rows != 0;
}

static bool give_samples(struct picture *picture, const struct hd_array *array,
                         struct hd_error *error) {
    size_t count = hd_count_numbers(array);
    for (size_t i = 0; array->type.bytes == 2 && i < count; i++)
        picture->bits = hd_get_number(array, i) > UINT8_MAX ? 16 : picture->bits;
    if (!(picture->samples = calloc(picture->rows, row_bytes(picture))))
        return HD_NO_MEMORY(error);
    unsigned most = (1U << picture->bits) - 1;
    for (size_t i = 0; i < count; i++) {
        long double value = hd_get_number(array, i);
        if (!(value >= 0 && value <= most) || value != truncl(value))
            return HD_ERROR(error,
                            "number %zu is %.9Lg, and the picture takes whole numbers from 0 "
                            "to %u; round them in the kernel, or save a .npy",
                            i + 1, value, most);
        uint8_t *at = picture->samples + i * picture->bits / 8;
        if (picture->bits == 16)
            *at++ = (uint8_t)((unsigned)value >> 8);
        *at = (uint8_t)(unsigned)value;
    }
    return true;
}

static bool encode(png_struct *png, png_info *info, const struct picture *picture) {
    if (setjmp(png_jmpbuf(png)))
        return false;
    png_set_IHDR(png, info, (uint32_t)picture->columns, (uint32_t)picture->rows, (int)picture->bits,
                 (picture->channels > 2 ? PNG_COLOR_MASK_COLOR : 0) |
                     (picture->channels % 2 ? 0 : PNG_COLOR_MASK_ALPHA),
                 PNG_INTERLACE_NONE, PNG_COMPRESSION_TYPE_DEFAULT, PNG_FILTER_TYPE_DEFAULT);
    png_write_info(png, info);
    for (size_t row = 0; row < picture->rows; row++)
        png_write_row(png, picture->samples + row * row_bytes(picture));
    png_write_end(png, NULL);
    return true;
}

bool hd_write_png(FILE *out, const struct hd_array *array, struct hd_error *error) {
    png_struct *png = png_create_write_struct(PNG_LIBPNG_VER_STRING, error, fail, ignore);
    png_info *info = png_create_info_struct(png);
    struct picture picture = picture_of(array);
    png_init_io(png, out);
    bool written = info ? give_samples(&picture, array, error) && encode(png, info, &picture)
                        : HD_NO_MEMORY(error);
    png_destroy_write_struct(&png, &info);
    free(picture.samples);
    return written;
}

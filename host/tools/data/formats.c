/* Chooses a file's format, and refuses raw bytes that are surely something else. */
#include "host/tools/data/formats.h"

#include "host/base/numbers.h"
#include "host/base/text.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

static const char *const suffixes[] = {[HD_RAW] = ".raw", [HD_TXT] = ".txt", [HD_CSV] = ".csv",
                                       [HD_TSV] = ".tsv", [HD_NPY] = ".npy", [HD_PNG] = ".png"};

static bool is_word(const char *text, size_t length, const char *word) {
    return strlen(word) == length && strncasecmp(text, word, length) == 0;
}

bool hd_take_format(struct hd_data_file *file, const char *word, size_t length) {
    if (is_word(word, length, "decimal-comma"))
        return file->decimal_comma = true;
    for (enum hd_format format = HD_RAW; format < HD_COUNT(suffixes); format++)
        if (is_word(word, length, suffixes[format] + 1)) {
            file->format = format;
            return true;
        }
    return false;
}

enum hd_format hd_format_of(const struct hd_data_file *file) {
    for (enum hd_format format = HD_RAW; !file->format && format < HD_COUNT(suffixes); format++)
        if (hd_has_suffix(file->path, suffixes[format]))
            return format;
    return file->format ? file->format : file->decimal_comma ? HD_TXT : HD_RAW;
}

static bool has_any_suffix(const char *path, const char *const *list) {
    while (*list && !hd_has_suffix(path, *list))
        list++;
    return *list != NULL;
}

static bool names_a_container(const char *path) {
    return has_any_suffix(path, (const char *[]){".npz", ".xlsx", ".xls", ".ods", NULL});
}

/* ---- Reading ---- */

static bool has_at(struct hd_bytes bytes, size_t offset, const char *magic, size_t size) {
    return hd_within(offset, size, bytes.size) && memcmp(bytes.data + offset, magic, size) == 0;
}

#define HAS_AT(bytes, offset, magic) has_at(bytes, offset, magic, sizeof(magic) - 1)

/* A short magic number needs a second sign, or ordinary data would match it. */
static const char *other_picture(struct hd_bytes file) {
    const uint8_t *at = file.data;
    if (HAS_AT(file, 0, "\377\330\377") && file.size > 16 && at[3] >= 0xc0 && at[3] != 0xff)
        return "JPEG";
    if (HAS_AT(file, 0, "GIF87a") || HAS_AT(file, 0, "GIF89a"))
        return "GIF";
    if (HAS_AT(file, 0, "BM") && HAS_AT(file, 6, "\0\0\0\0") && HAS_AT(file, 15, "\0\0\0"))
        return "BMP";
    if ((HAS_AT(file, 0, "II*\0") || HAS_AT(file, 0, "MM\0*")) && file.size > 16)
        return "TIFF";
    if (HAS_AT(file, 0, "RIFF") && HAS_AT(file, 8, "WEBP"))
        return "WebP";
    if (HAS_AT(file, 4, "ftypavif") || HAS_AT(file, 4, "ftyphei") || HAS_AT(file, 4, "ftypmif1"))
        return "HEIF";
    if (HAS_AT(file, 0, "qoif"))
        return "QOI";
    if (HAS_AT(file, 0, "v/1\1\2"))
        return "OpenEXR";
    if (file.size > 6 && at[0] == 'P' && at[1] && strchr("1234567fF", at[1]) && isspace(at[2])) {
        const uint8_t *next = at + 2 + strspn((const char *)at + 2, " \t\r\n");
        return isdigit(*next) || *next == '#' || *next == 'W' ? "Netpbm" : NULL;
    }
    return NULL;
}

#define OR_RAW ", or raw: for its bytes"

static bool is_what_it_seems(const struct hd_data_file *file, struct hd_bytes bytes,
                             struct hd_type type, struct hd_error *error) {
    enum hd_format format = hd_format_of(file);
    const char *picture = other_picture(bytes);
    if (file->format == HD_RAW)
        return true;
    if (picture)
        return HD_ERROR(error,
                        "it is a %s picture; convert it to PNG, or put raw: before the @ for "
                        "its bytes",
                        picture);
    if (format != HD_NPY && HAS_AT(bytes, 0, HD_NPY_MAGIC))
        return HD_ERROR(error, "it is a NumPy array; put npy: before the @" OR_RAW);
    if (format != HD_PNG && HAS_AT(bytes, 0, HD_PNG_MAGIC))
        return HD_ERROR(error, "it is a PNG picture; put png: before the @" OR_RAW);
    if (format == HD_RAW && names_a_container(file->path))
        return HD_ERROR(error, "it may hold several tables; save one as .csv or .npy, or put raw: "
                               "before the @ for its bytes");
    /* Text is a kernel's natural input only as bytes. */
    if (format == HD_RAW && hd_reads_as_numbers(bytes, type.bytes > 1))
        return HD_ERROR(error,
                        "it reads as a list of numbers; put txt: before the @ for those" OR_RAW);
    return true;
}

static bool read_raw(struct hd_bytes bytes, struct hd_array *array, struct hd_error *error) {
    if (array->type.bytes && bytes.size % hd_type_bytes(array->type))
        return HD_ERROR(error, "its %zu bytes are not whole elements of %zu", bytes.size,
                        hd_type_bytes(array->type));
    if (!bytes.size || bytes.size > array->limit)
        return HD_ERROR(error, "it has %zu bytes, and the device takes 1 to %zu", bytes.size,
                        array->limit);
    return hd_copy_bytes(&array->bytes, bytes.data, bytes.size) || HD_NO_MEMORY(error);
}

static bool read_as(const struct hd_data_file *file, struct hd_bytes bytes, struct hd_array *array,
                    size_t *line, struct hd_error *error) {
    switch (hd_format_of(file)) {
    case HD_RAW:
        return read_raw(bytes, array, error);
    case HD_NPY:
        return hd_read_npy(bytes, array, error);
    case HD_PNG:
        return hd_read_png(bytes, array, error);
    default:
        return hd_read_table(bytes, hd_format_of(file), file->decimal_comma, array, line, error);
    }
}

bool hd_load_array(const struct hd_data_file *file, struct hd_array *array,
                   struct hd_error *error) {
    struct hd_bytes bytes;
    struct hd_error problem;
    size_t line = 0;
    if (!hd_read_input(file->path, &bytes, error))
        return false;
    bool loaded = is_what_it_seems(file, bytes, array->type, &problem) &&
                  read_as(file, bytes, array, &line, &problem);
    free(bytes.data);
    return loaded ||
           HD_ERROR(error, "%s%s%.0zu: %s", file->path, line ? ":" : "", line, problem.text);
}

/* ---- Saving ---- */

bool hd_can_save_array(const struct hd_data_file *file, const struct hd_array *array,
                       struct hd_error *error) {
    static const char *const pictures[] = {".jpg",  ".jpeg", ".gif", ".bmp", ".tif",
                                           ".tiff", ".webp", ".pgm", ".ppm", ".pnm",
                                           ".avif", ".heic", ".exr", NULL};
    if (file->decimal_comma)
        return HD_ERROR(error, "numbers are saved with decimal points; leave out decimal-comma:");
    if (!file->format && (names_a_container(file->path) || has_any_suffix(file->path, pictures)))
        return HD_ERROR(error,
                        "%s: a buffer is saved as .csv, .tsv, .txt, .npy or .png; for its "
                        "bytes, put raw: before this name",
                        file->path);
    return hd_format_of(file) != HD_PNG || hd_is_picture(array) ||
           HD_ERROR(error,
                    "%s: a picture needs rows, columns and up to 4 channels; give --global "
                    "WIDTH,HEIGHT, or a value such as zeros:ROWSxCOLUMNS",
                    file->path);
}

bool hd_save_array(FILE *out, const struct hd_data_file *file, const struct hd_array *array,
                   struct hd_error *error) {
    enum hd_format format = hd_format_of(file);
    struct hd_error problem;
    if (format == HD_PNG)
        return hd_write_png(out, array, &problem) ||
               HD_ERROR(error, "%s: %s", file->path, problem.text);
    if (format == HD_NPY) {
        hd_write_npy(out, array);
    } else if (format == HD_RAW) {
        fwrite(array->bytes.data, 1, array->bytes.size, out);
    } else if (format == HD_TXT) {
        hd_print_values(out, array, '\n', SIZE_MAX);
        fputc('\n', out);
    } else {
        hd_write_table(out, array, format == HD_CSV ? ',' : '\t');
    }
    return true;
}

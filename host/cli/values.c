#include "host/cli/values.h"

#include "host/base/numbers.h"
#include "host/base/settings.h"
#include "host/base/text.h"

#include <errno.h>
#include <inttypes.h>
#include <math.h>

#define SEPARATORS ",; \t\r\n"

struct hd_type hd_find_type(const char *name, size_t length) {
    static const struct {
        const char *name;
        struct hd_type type;
    } scalars[] = {{"char", {HD_SIGNED, 1, 1}},  {"uchar", {HD_UNSIGNED, 1, 1}},
                   {"short", {HD_SIGNED, 2, 1}}, {"ushort", {HD_UNSIGNED, 2, 1}},
                   {"int", {HD_SIGNED, 4, 1}},   {"uint", {HD_UNSIGNED, 4, 1}},
                   {"long", {HD_SIGNED, 8, 1}},  {"ulong", {HD_UNSIGNED, 8, 1}},
                   {"float", {HD_FLOAT, 4, 1}}};
    static const unsigned widths[] = {1, 2, 3, 4, 8, 16};
    length -= length && name[length - 1] == '*';
    for (size_t s = 0; s < HD_COUNT(scalars); s++)
        for (size_t w = 0; w < HD_COUNT(widths); w++) {
            char known[16];
            snprintf(known, sizeof known, "%s%.0u", scalars[s].name, w ? widths[w] : 0);
            if (strlen(known) == length && strncmp(known, name, length) == 0)
                return (struct hd_type){scalars[s].type.kind, scalars[s].type.bytes, widths[w]};
        }
    return (struct hd_type){0};
}

/* Where the number of this index lies, counting the components of vectors. */
static uint8_t *number_at(struct hd_bytes bytes, struct hd_type type, size_t index) {
    return bytes.data + index / type.width * hd_type_bytes(type) + index % type.width * type.bytes;
}

static bool allocate(struct hd_bytes *bytes, uint64_t elements, struct hd_type type, size_t limit,
                     struct hd_error *error) {
    if (!elements || elements > limit / hd_type_bytes(type))
        return HD_ERROR(error, "it has %" PRIu64 " elements, and the device takes 1 to %zu",
                        elements, limit / hd_type_bytes(type));
    bytes->size = elements * hd_type_bytes(type);
    return (bytes->data = calloc(bytes->size, 1)) || HD_NO_MEMORY(error);
}

/* Hexadecimal gives an integer's bits, and a leading zero does not mean octal. */
static bool parse_number(const char *text, size_t length, struct hd_type type, uint8_t *place) {
    char *end;
    errno = 0;
    if (type.kind == HD_FLOAT) {
        float value = strtof(text, &end);
        memcpy(place, &value, sizeof value);
        return end + (end < text + length && *end == 'f') == text + length && end != text &&
               !(errno && isinf(value));
    }
    bool negative = *text == '-', is_bits = strncasecmp(text, "0x", 2) == 0;
    uint64_t value = strtoull(text, &end, is_bits ? 16 : 10),
             most = UINT64_MAX >> (64 - 8 * type.bytes);
    if (type.kind == HD_SIGNED && !is_bits)
        most = most / 2 + negative;
    memcpy(place, &value, type.bytes);
    return end == text + length && !errno &&
           (negative ? type.kind == HD_SIGNED && -value <= most : value <= most);
}

/* Skips separators and comments, and returns the length of the number that follows. */
static size_t next_number(const char **cursor) {
    while (*(*cursor += strspn(*cursor, SEPARATORS)) == '#')
        *cursor += hd_line_length(*cursor);
    return strcspn(*cursor, "#" SEPARATORS);
}

static bool parse_list(const char *text, struct hd_type type, size_t limit, struct hd_bytes *bytes,
                       struct hd_error *error) {
    size_t count = 0, length;
    for (const char *cursor = text; (length = next_number(&cursor)); cursor += length)
        count++;
    if (count % type.width)
        return HD_ERROR(error, "%zu numbers do not make whole vectors of %u", count, type.width);
    if (!allocate(bytes, count / type.width, type, limit, error))
        return false;
    for (size_t i = 0; (length = next_number(&text)); text += length, i++)
        if (!parse_number(text, length, type, number_at(*bytes, type, i)))
            return HD_ERROR(error, "number %zu, `%.*s`, is not %s of %u bits", i + 1,
                            (int)hd_min(length, 40), text,
                            type.kind == HD_FLOAT    ? "a float"
                            : type.kind == HD_SIGNED ? "a signed integer"
                                                     : "an unsigned integer",
                            8 * type.bytes);
    return true;
}

static bool generate(const char *count_text, bool counts_up, struct hd_type type, size_t limit,
                     struct hd_bytes *bytes, struct hd_error *error) {
    uint32_t count;
    if (!hd_parse_count(count_text, &count))
        return HD_ERROR(error, "`%.40s` is not a number of elements", count_text);
    if (!allocate(bytes, count, type, limit, error))
        return false;
    for (uint64_t i = 0; counts_up && i < (uint64_t)count * type.width; i++)
        memcpy(number_at(*bytes, type, i), type.kind == HD_FLOAT ? (void *)&(float){(float)i} : &i,
               type.bytes);
    return true;
}

static bool is_text_file(const char *path) {
    return hd_has_suffix(path, ".txt") || hd_has_suffix(path, ".csv");
}

static bool require_type(struct hd_type type, struct hd_error *error) {
    return type.bytes ||
           HD_ERROR(error,
                    "its type is not a plain number or vector; put one first, as in `float:`");
}

static bool load(const char *path, struct hd_type type, size_t limit, struct hd_bytes *bytes,
                 struct hd_error *error) {
    struct hd_bytes file;
    if (!hd_read_input(path, &file, error))
        return false;
    if (!is_text_file(path)) {
        *bytes = file;
        if (type.bytes && file.size % hd_type_bytes(type))
            return HD_ERROR(error,
                            "%s has %zu bytes, which are not whole elements of %zu; text needs a "
                            "name that ends in .txt or .csv",
                            path, file.size, hd_type_bytes(type));
        return (file.size && file.size <= limit) ||
               HD_ERROR(error, "%s has %zu bytes, and the device takes 1 to %zu", path, file.size,
                        limit);
    }
    const char *text = (const char *)file.data;
    bool loaded = strlen(text) == file.size
                      ? require_type(type, error) &&
                            parse_list(hd_past_byte_order_mark(text), type, limit, bytes, error)
                      : HD_ERROR(error, "%s is not plain text; save it as UTF-8", path);
    free(file.data);
    return loaded;
}

bool hd_parse_values(const char *text, struct hd_type type, size_t limit, struct hd_bytes *bytes,
                     struct hd_error *error) {
    *bytes = (struct hd_bytes){0};
    if (*text == '@')
        return load(text + 1, type, limit, bytes, error);
    if (!require_type(type, error))
        return false;
    bool counts_up = strncmp(text, "range:", 6) == 0;
    if (counts_up || strncmp(text, "zeros:", 6) == 0)
        return generate(text + 6, counts_up, type, limit, bytes, error);
    return parse_list(text, type, limit, bytes, error);
}

/* With the fewest digits that read back as the same float. */
static void print_float(FILE *out, float value) {
    char text[32];
    int digits = 6;
    while (snprintf(text, sizeof text, "%.*g", digits, (double)value),
           digits < 9 && strtof(text, NULL) != value)
        digits++;
    fputs(text, out);
}

static void print_number(FILE *out, const uint8_t *place, struct hd_type type) {
    union {
        uint64_t bits;
        float value;
    } number = {0};
    unsigned unused = 64 - 8 * type.bytes;
    memcpy(&number, place, type.bytes);
    if (type.kind == HD_FLOAT)
        print_float(out, number.value);
    else if (type.kind == HD_SIGNED)
        fprintf(out, "%" PRId64, (int64_t)(number.bits << unused) >> unused);
    else
        fprintf(out, "%" PRIu64, number.bits);
}

bool hd_print_values(FILE *out, struct hd_bytes bytes, struct hd_type type, char separator,
                     size_t limit) {
    if (!type.bytes)
        type = (struct hd_type){HD_UNSIGNED, 1, 1};
    size_t elements = bytes.size / hd_type_bytes(type);
    for (size_t i = 0; i < hd_min(elements, limit) * type.width; i++) {
        if (i)
            fputc(i % type.width ? ',' : separator, out);
        print_number(out, number_at(bytes, type, i), type);
    }
    return elements <= limit;
}

static bool save_text(const char *path, struct hd_bytes bytes, struct hd_type type) {
    FILE *out = fopen(path, "we");
    if (!out)
        return false;
    hd_print_values(out, bytes, type, '\n', SIZE_MAX);
    fputc('\n', out);
    bool whole = !ferror(out);
    return fclose(out) == 0 && whole;
}

bool hd_save_values(const char *path, struct hd_bytes bytes, struct hd_type type,
                    struct hd_error *error) {
    return (is_text_file(path) ? save_text(path, bytes, type)
                               : hd_write_file(path, bytes.data, bytes.size)) ||
           HD_ERROR(error, "cannot write %s: %s", path, strerror(errno));
}

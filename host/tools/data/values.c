#include "host/tools/data/values.h"

#include "host/base/numbers.h"
#include "host/base/text.h"

#include <errno.h>
#include <float.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

_Static_assert(LDBL_MANT_DIG >= 64, "a long double must hold every integer of 64 bits");

struct hd_type hd_find_type(const char *name, size_t length) {
    static const struct {
        const char *name;
        struct hd_type type;
    } scalars[] = {{"char", {HD_SIGNED, 1, 1}},  {"uchar", {HD_UNSIGNED, 1, 1}},
                   {"short", {HD_SIGNED, 2, 1}}, {"ushort", {HD_UNSIGNED, 2, 1}},
                   {"int", {HD_SIGNED, 4, 1}},   {"uint", {HD_UNSIGNED, 4, 1}},
                   {"long", {HD_SIGNED, 8, 1}},  {"ulong", {HD_UNSIGNED, 8, 1}},
                   {"float", {HD_FLOAT, 4, 1}},  {"double", {HD_FLOAT, 8, 1}}};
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

struct hd_error hd_describe_number(struct hd_type type) {
    static const char *const kinds[] = {"a signed integer", "an unsigned integer", "a float"};
    struct hd_error text = {0};
    hd_error_format(&text, "%s of %u bits", kinds[type.kind], 8 * type.bytes);
    return text;
}

/* ---- Arrays ---- */

uint64_t hd_shape_numbers(const struct hd_shape *shape) {
    uint64_t count = 1;
    for (unsigned d = 0; d < shape->rank; d++)
        count = hd_multiply_add(count, shape->size[d], 0);
    return count;
}

bool hd_allocate_numbers(struct hd_array *array, uint64_t count, struct hd_error *error) {
    uint64_t elements = count / array->type.width;
    size_t most = array->limit / hd_type_bytes(array->type);
    if (elements <= most && count % array->type.width)
        return HD_ERROR(error, "%" PRIu64 " numbers do not make whole vectors of %u", count,
                        array->type.width);
    if (!elements || elements > most)
        return HD_ERROR(error, "it has %" PRIu64 " elements, and the device takes 1 to %zu",
                        elements, most);
    array->bytes.size = elements * hd_type_bytes(array->type);
    return (array->bytes.data = calloc(array->bytes.size, 1)) || HD_NO_MEMORY(error);
}

size_t hd_count_numbers(const struct hd_array *array) {
    return array->bytes.size / hd_type_bytes(array->type) * array->type.width;
}

uint8_t *hd_number_at(const struct hd_array *array, size_t index) {
    struct hd_type type = array->type;
    return array->bytes.data + index / type.width * hd_type_bytes(type) +
           index % type.width * type.bytes;
}

long double hd_get_number(const struct hd_array *array, size_t index) {
    union {
        uint64_t bits;
        float single;
        double twice;
    } number = {0};
    unsigned unused = 64 - 8 * array->type.bytes;
    memcpy(&number, hd_number_at(array, index), array->type.bytes);
    if (array->type.kind == HD_FLOAT)
        return array->type.bytes == sizeof(float) ? number.single : number.twice;
    if (array->type.kind == HD_SIGNED)
        return (long double)((int64_t)(number.bits << unused) >> unused);
    return (long double)number.bits;
}

static bool store(long double value, struct hd_type type, uint8_t *place) {
    if (type.kind == HD_FLOAT) {
        bool is_single = type.bytes == sizeof(float);
        memcpy(place, is_single ? (void *)&(float){(float)value} : &(double){(double)value},
               type.bytes);
        return (is_single ? (float)value : (double)value) == value || isnan(value);
    }
    long double end = ldexpl(1, 8 * (int)type.bytes - (type.kind == HD_SIGNED));
    if (!(value >= (type.kind == HD_SIGNED ? -end : 0) && value < end) || value != truncl(value))
        return false;
    uint64_t bits = value < 0 ? (uint64_t)(int64_t)value : (uint64_t)value;
    memcpy(place, &bits, type.bytes);
    return true;
}

bool hd_set_number(const struct hd_array *array, size_t index, long double value) {
    return store(value, array->type, hd_number_at(array, index));
}

/* ---- From text ---- */

/* Hexadecimal gives an integer's bits, and a leading zero does not mean octal. */
static bool parse_integer(const char *text, size_t length, struct hd_type type, uint8_t *place) {
    char *end;
    if (strncasecmp(text, "0x", 2) == 0) {
        uint64_t bits = strtoull(text, &end, 16);
        memcpy(place, &bits, type.bytes);
        return end == text + length && !errno && bits <= UINT64_MAX >> (64 - 8 * type.bytes);
    }
    /* NumPy and pandas write 7 as 7.0e+00 and 7.0, but 7.000 is a German's 7000. */
    const char *point = memchr(text, '.', length);
    if (point && point + 4 == text + length && strspn(point + 1, "0") == 3)
        return false;
    long double value = strtold(text, &end);
    return end == text + length && !errno && store(value, type, place);
}

bool hd_number_from_text(const char *text, size_t length, struct hd_type type, uint8_t *place) {
    errno = 0;
    if (!length)
        return false;
    if (type.kind != HD_FLOAT)
        return parse_integer(text, length, type, place);
    char *end;
    double value = type.bytes == sizeof(float) ? strtof(text, &end) : strtod(text, &end);
    store(value, type, place);
    return end + (end < text + length && *end == 'f') == text + length && end != text &&
           !(errno && isinf(value));
}

bool hd_is_number(const char *text, size_t length) {
    char *end;
    (void)strtod(text, &end);
    return end != text && end + (end < text + length && *end == 'f') == text + length;
}

/* Steps over a number of the command line, and the comma, semicolon or blanks after it. */
static size_t next_number(const char **cursor) {
    size_t length = strcspn(*cursor, ",;" HD_BLANKS);
    *cursor += length;
    *cursor += strspn(*cursor, HD_BLANKS);
    *cursor += **cursor == ',' || **cursor == ';';
    *cursor += strspn(*cursor, HD_BLANKS);
    return length;
}

static bool parse_list(const char *text, struct hd_array *array, struct hd_error *error) {
    size_t count = 0;
    text += strspn(text, HD_BLANKS);
    for (const char *cursor = text; *cursor; next_number(&cursor))
        count++;
    if (!hd_allocate_numbers(array, count, error))
        return false;
    for (size_t i = 0; i < count; i++) {
        const char *number = text;
        size_t length = next_number(&text);
        if (!hd_number_from_text(number, length, array->type, hd_number_at(array, i))) {
            struct hd_error wanted = hd_describe_number(array->type);
            return HD_ERROR(error, "number %zu, `%.*s`, is not %s", i + 1, (int)hd_min(length, 40),
                            number, wanted.text);
        }
    }
    return true;
}

/* "N", or a shape such as "480x640". */
static bool parse_shape(const char *text, struct hd_shape *shape) {
    for (char *end; shape->rank < HD_MAX_RANK - 1 && *text >= '0' && *text <= '9'; text = end + 1) {
        shape->size[shape->rank++] = strtoull(text, &end, 10);
        if (*end != 'x')
            return !*end;
    }
    return false;
}

static bool generate(const char *text, bool counts_up, struct hd_array *array,
                     struct hd_error *error) {
    struct hd_shape *shape = &array->shape;
    if (!parse_shape(text, shape))
        return HD_ERROR(error, "`%.40s` is not a number of elements, nor ROWSxCOLUMNS", text);
    shape->is_known = shape->rank > 1;
    if (array->type.width > 1)
        shape->size[shape->rank++] = array->type.width;
    if (!hd_allocate_numbers(array, hd_shape_numbers(shape), error))
        return false;
    for (uint64_t i = 0, count = counts_up ? hd_count_numbers(array) : 0; i < count; i++)
        if (array->type.kind == HD_FLOAT)
            hd_set_number(array, i, (long double)i);
        else
            memcpy(hd_number_at(array, i), &i, array->type.bytes);
    return true;
}

bool hd_parse_values(const char *text, struct hd_array *array, struct hd_error *error) {
    bool counts_up = strncmp(text, "range:", 6) == 0;
    if (counts_up || strncmp(text, "zeros:", 6) == 0)
        return generate(text + 6, counts_up, array, error);
    return parse_list(text, array, error);
}

/* ---- To text ---- */

/* With the fewest digits that read back as the same float. */
static void print_float(FILE *out, double value, bool is_single) {
    char text[32];
    int digits = 6;
    while (snprintf(text, sizeof text, "%.*g", digits, value),
           digits < DBL_DECIMAL_DIG &&
               (is_single ? strtof(text, NULL) : strtod(text, NULL)) != value)
        digits++;
    fputs(text, out);
}

void hd_print_number(FILE *out, const struct hd_array *array, size_t index) {
    long double value = hd_get_number(array, index);
    if (array->type.kind == HD_FLOAT)
        print_float(out, (double)value, array->type.bytes == sizeof(float));
    else if (value < 0)
        fprintf(out, "%" PRId64, (int64_t)value);
    else
        fprintf(out, "%" PRIu64, (uint64_t)value);
}

bool hd_print_values(FILE *out, const struct hd_array *array, char separator, size_t limit) {
    size_t width = array->type.width, elements = hd_count_numbers(array) / width;
    for (size_t i = 0; i < hd_min(elements, limit) * width; i++) {
        if (i)
            fputc(i % width ? ',' : separator, out);
        hd_print_number(out, array, i);
    }
    return elements <= limit;
}

/* NumPy's .npy: a magic number, a version, a Python dictionary and the numbers. An array of another
 * type or order is converted if that changes no value. */
#include "host/base/numbers.h"
#include "host/base/opencl.h"
#include "host/tools/data/formats.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { MAGIC_BYTES = sizeof HD_NPY_MAGIC - 1, VERSION_BYTES = 2, ALIGNMENT = 64 };

/* The dtype's letter for each kind of hd_type. */
static const char kinds[] = "iuf";

struct header {
    char order, kind; /* As in '<f4' */
    unsigned bytes;
    bool is_fortran;
    struct hd_shape shape;
    struct hd_bytes numbers;
};

/* What follows `'key':`, or an empty string. */
static const char *value_of(const char *dictionary, const char *key) {
    const char *found = strstr(dictionary, key);
    return found ? found + strlen(key) + strspn(found + strlen(key), "'\": ") : "";
}

static bool parse_shape(const char *text, struct hd_shape *shape) {
    *shape = (struct hd_shape){.is_known = true};
    if (*text++ != '(')
        return false;
    for (char *end; *text >= '0' && *text <= '9' && shape->rank < HD_MAX_RANK;
         text = end + strspn(end, "L, "))
        shape->size[shape->rank++] = strtoull(text, &end, 10);
    return *text == ')';
}

static bool parse_dictionary(const char *dictionary, struct header *header,
                             struct hd_error *error) {
    const char *type = value_of(dictionary, "descr"),
               *order = value_of(dictionary, "fortran_order");
    header->is_fortran = strncmp(order, "True", 4) == 0;
    if (!*type || (!header->is_fortran && strncmp(order, "False", 5) != 0) ||
        !parse_shape(value_of(dictionary, "shape"), &header->shape))
        return HD_ERROR(error, "its header is damaged, or has more than %d dimensions",
                        HD_MAX_RANK);
    char name[4] = "";
    if (strchr("<>|=", *type) && strcspn(type, "'\"") == 3)
        memcpy(name, type + 1, 2);
    if (!*name || name[1] == ' ' || *name == ' ' ||
        !strstr("b1 i1 i2 i4 i8 u1 u2 u4 u8 f2 f4 f8", name))
        return HD_ERROR(error, "its dtype, %.*s, is not a plain integer or float",
                        (int)hd_min(strcspn(type, *type == '[' ? "]" : "'\"") + (*type == '['), 60),
                        type);
    header->order = *type;
    header->kind = *name;
    header->bytes = (unsigned)(name[1] - '0');
    return true;
}

static bool parse_header(struct hd_bytes file, struct header *header, struct hd_error *error) {
    size_t start = MAGIC_BYTES + VERSION_BYTES;
    uint32_t length = 0;
    if (file.size < start + sizeof length || memcmp(file.data, HD_NPY_MAGIC, MAGIC_BYTES) != 0)
        return HD_ERROR(error, "it is not a NumPy array; numpy.save makes one");
    unsigned version = file.data[MAGIC_BYTES], length_bytes = version == 1 ? 2 : 4;
    memcpy(&length, file.data + start, length_bytes);
    start += length_bytes;
    if (version < 1 || version > 3 || !hd_within(start, length, file.size))
        return HD_ERROR(error, "its header is damaged, or of a version after 3");
    header->numbers = (struct hd_bytes){file.data + start + length, file.size - start - length};
    char *dictionary = strndup((const char *)file.data + start, length);
    bool parsed = dictionary ? parse_dictionary(dictionary, header, error) : HD_NO_MEMORY(error);
    free(dictionary);
    return parsed;
}

/* The bits of the number with this index in C's order. */
static uint64_t bits_at(const struct header *header, size_t index) {
    if (header->is_fortran) {
        size_t rest = index;
        index = 0;
        for (unsigned d = header->shape.rank; d--; rest /= header->shape.size[d])
            index = index * header->shape.size[d] + rest % header->shape.size[d];
    }
    uint64_t bits = 0;
    memcpy(&bits, header->numbers.data + index * header->bytes, header->bytes);
    return header->order == '>' ? __builtin_bswap64(bits) >> (64 - 8 * header->bytes) : bits;
}

static long double value_of_bits(const struct header *header, uint64_t bits) {
    union {
        uint64_t bits;
        float single;
        double twice;
    } number = {bits};
    unsigned unused = 64 - 8 * header->bytes;
    if (header->kind == 'i')
        return (long double)((int64_t)(bits << unused) >> unused);
    if (header->kind != 'f')
        return (long double)bits;
    if (header->bytes == sizeof(cl_half))
        return cl_half_to_float((cl_half)bits);
    return header->bytes == sizeof(float) ? number.single : number.twice;
}

bool hd_read_npy(struct hd_bytes bytes, struct hd_array *array, struct hd_error *error) {
    static const char *const names[] = {"int", "uint", "float"};
    struct header header;
    struct hd_type type = array->type;
    if (!parse_header(bytes, &header, error))
        return false;
    const struct hd_shape *shape = &header.shape;
    uint64_t count = hd_shape_numbers(shape), size = hd_multiply_add(count, header.bytes, 0);
    if (size != header.numbers.size)
        return HD_ERROR(error, "its shape needs %" PRIu64 " bytes, and it has %zu", size,
                        header.numbers.size);
    if (shape->rank > 1 && shape->size[shape->rank - 1] > 1 &&
        shape->size[shape->rank - 1] % type.width)
        return HD_ERROR(error, "its rows of %zu numbers do not make whole vectors of %u",
                        shape->size[shape->rank - 1], type.width);
    if (!hd_allocate_numbers(array, count, error))
        return false;
    array->shape = *shape;
    bool is_same = header.kind == kinds[type.kind] && header.bytes == type.bytes;
    for (size_t i = 0; i < count; i++) {
        uint64_t bits = bits_at(&header, i);
        if (is_same) {
            memcpy(hd_number_at(array, i), &bits, type.bytes);
        } else if (!hd_set_number(array, i, value_of_bits(&header, bits))) {
            struct hd_error wanted = hd_describe_number(type);
            return HD_ERROR(error,
                            "its dtype is %c%u, and number %zu, %.20Lg, is not exactly %s; "
                            "convert it with astype(numpy.%s%u)",
                            header.kind, header.bytes, i + 1, value_of_bits(&header, bits),
                            wanted.text, names[type.kind], 8 * type.bytes);
        }
    }
    return true;
}

void hd_write_npy(FILE *out, const struct hd_array *array) {
    struct hd_type type = array->type;
    struct hd_error dictionary = {0};
    hd_error_format(&dictionary, "{'descr': '%c%c%u', 'fortran_order': False, 'shape': (",
                    type.bytes == 1 ? '|' : '<', kinds[type.kind], type.bytes);
    for (unsigned d = 0; d < array->shape.rank; d++)
        hd_error_append(&dictionary, d ? ", %zu" : "%zu", array->shape.size[d]);
    hd_error_append(&dictionary, "%s), }", array->shape.rank == 1 ? "," : "");
    size_t start = MAGIC_BYTES + VERSION_BYTES + 2;
    int length = (int)(hd_round_up(start + strlen(dictionary.text) + 1, ALIGNMENT) - start);
    fprintf(out, HD_NPY_MAGIC "\1%c%c%c%-*s\n", 0, length & 0xff, length >> 8, length - 1,
            dictionary.text);
    for (size_t i = 0, count = hd_count_numbers(array); i < count; i++)
        fwrite(hd_number_at(array, i), type.bytes, 1, out);
}

/* The data of `heddle exec`: arrays of OpenCL C's numbers, from text and back to text. */
#ifndef HEDDLE_TOOLS_DATA_VALUES_H
#define HEDDLE_TOOLS_DATA_VALUES_H

#include "host/base/files.h"

#include <stdio.h>

/* `bytes` is 0 for a type that is not a number or a vector. */
struct hd_type {
    enum { HD_SIGNED, HD_UNSIGNED, HD_FLOAT } kind;
    unsigned bytes, width;
};

/* Of a name such as "uint", or "float4*" for what it points to. */
struct hd_type hd_find_type(const char *name, size_t length);

/* Such as "a float of 32 bits". */
struct hd_error hd_describe_number(struct hd_type type);

/* A vector of three takes the room of four. */
static inline size_t hd_type_bytes(struct hd_type type) {
    return (size_t)type.bytes * (type.width == 3 ? 4 : type.width);
}

enum { HD_MAX_RANK = 8 };

/* In numbers, so a vector's components count. The last size changes fastest. */
struct hd_shape {
    bool is_known;
    unsigned rank;
    size_t size[HD_MAX_RANK];
    unsigned sample_bits; /* Of a picture; else 0 */
    bool may_be_decimals; /* Of a table whose every line is like 1,5 */
};

/* Sticks at the largest value. */
uint64_t hd_shape_numbers(const struct hd_shape *shape);

struct hd_array {
    struct hd_type type;
    size_t limit;          /* The most bytes that it may have */
    struct hd_bytes bytes; /* The owner frees them, even after a failure. */
    struct hd_shape shape;
};

/* Gives the array this many zeros. */
bool hd_allocate_numbers(struct hd_array *array, uint64_t count, struct hd_error *error);
size_t hd_count_numbers(const struct hd_array *array);
uint8_t *hd_number_at(const struct hd_array *array, size_t index);

/* A long double holds every value of every type. */
long double hd_get_number(const struct hd_array *array, size_t index);
/* Fails unless the array's type has exactly this value. */
bool hd_set_number(const struct hd_array *array, size_t index, long double value);

/* The whole of `text`. A float is rounded to the nearest. */
bool hd_number_from_text(const char *text, size_t length, struct hd_type type, uint8_t *place);
/* Whether it is a number of any type. */
bool hd_is_number(const char *text, size_t length);
void hd_print_number(FILE *out, const struct hd_array *array, size_t index);

/* Takes "1,2,3", "zeros:N" or "range:N". */
bool hd_parse_values(const char *text, struct hd_array *array, struct hd_error *error);

/* Prints up to `limit` elements with `separator` between them. Returns whether that was all. */
bool hd_print_values(FILE *out, const struct hd_array *array, char separator, size_t limit);

#endif

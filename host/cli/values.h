/* The arguments of `heddle exec`: numbers of OpenCL C's types, from text and back to text. */
#ifndef HEDDLE_CLI_VALUES_H
#define HEDDLE_CLI_VALUES_H

#include "host/base/files.h"

#include <stdio.h>

/* `bytes` is 0 for a type that is not a number or a vector. */
struct hd_type {
    enum { HD_SIGNED, HD_UNSIGNED, HD_FLOAT } kind;
    unsigned bytes, width;
};

/* Of a name such as "uint", or "float4*" for what it points to. */
struct hd_type hd_find_type(const char *name, size_t length);

/* A vector of three takes the room of four. */
static inline size_t hd_type_bytes(struct hd_type type) {
    return (size_t)type.bytes * (type.width == 3 ? 4 : type.width);
}

/* Takes "1,2,3", "zeros:N", "range:N" or "@FILE". The caller frees the bytes, even after a failure.
 */
bool hd_parse_values(const char *text, struct hd_type type, size_t limit, struct hd_bytes *bytes,
                     struct hd_error *error);

/* Prints up to `limit` elements with `separator` between them. Returns whether that was all. */
bool hd_print_values(FILE *out, struct hd_bytes bytes, struct hd_type type, char separator,
                     size_t limit);

/* A file's name says whether it is text. */
bool hd_save_values(const char *path, struct hd_bytes bytes, struct hd_type type,
                    struct hd_error *error);

#endif

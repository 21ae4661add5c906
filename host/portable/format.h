/* OpenCL C's printf formats. */
#ifndef HEDDLE_PORTABLE_FORMAT_H
#define HEDDLE_PORTABLE_FORMAT_H

#include "hw/abi/binary.h"

#include <stdio.h>

/* The tables of a binary that a kernel's records refer to. A zero follows the strings. */
struct hd_format_tables {
    const struct hd_binary_kernel *kernel;
    const struct hd_binary_format *formats;
    const struct hd_binary_value *values;
    const char *strings;
    size_t strings_count;
    const uint8_t *data;
    uint32_t data_address; /* Of the kernel's data, as it sees that */
};

/* Formats a whole record. Nothing in it is trusted. */
void hd_print_record(const struct hd_format_tables *tables, const uint32_t *words, size_t count,
                     FILE *out);

#endif

/* A kernel's printf: words from the ring become records, and records become text on stdout. */
#ifndef HEDDLE_DRIVER_PRINTF_PRINTF_H
#define HEDDLE_DRIVER_PRINTF_PRINTF_H

#include "host/program/binary.h"

#include <locale.h>
#include <stdio.h>

/* The first three fields are set, and the rest start zeroed. */
struct hd_printer {
    const struct hd_binary *binary;
    const struct hd_binary_kernel *kernel;
    uint32_t data_address;

    struct hd_record *records; /* One for each work-item, once there is output */
    FILE *stream;              /* Collects the text of one call */
    char *text;
    size_t text_size;
    locale_t c_locale;
};

/* Takes one entry of the ring. A finished call goes to stdout in one piece, unflushed. */
bool hd_printer_take(struct hd_printer *printer, uint32_t tag, uint32_t word,
                     struct hd_error *error);
bool hd_printer_flush(struct hd_error *error);
void hd_printer_close(struct hd_printer *printer);

/* Formats a whole record. Nothing in it is trusted. */
void hd_format_record(const struct hd_printer *printer, const uint32_t *words, size_t count,
                      FILE *out);

#endif

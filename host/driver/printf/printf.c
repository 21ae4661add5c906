#include "host/driver/printf/printf.h"

#include "host/portable/format.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

enum {
    MAX_ITEMS = HD_MAX_WARPS * HD_MAX_LANES,
    MAX_RECORD_WORDS = 1 << 14, /* The words of a longer record are dropped. */
};

struct hd_record {
    uint32_t *words;
    size_t count, capacity;
};

static bool open_printer(struct hd_printer *printer) {
    printer->records = calloc(MAX_ITEMS, sizeof *printer->records);
    printer->stream = open_memstream(&printer->text, &printer->text_size);
    printer->c_locale = newlocale(LC_ALL_MASK, "C", (locale_t)0);
    return printer->records && printer->stream && printer->c_locale;
}

static bool append(struct hd_record *record, uint32_t word) {
    if (record->count == MAX_RECORD_WORDS)
        return true;
    if (record->count == record->capacity) {
        size_t capacity = record->capacity ? 2 * record->capacity : 16;
        uint32_t *words = reallocarray(record->words, capacity, sizeof *words);
        if (!words)
            return false;
        record->words = words;
        record->capacity = capacity;
    }
    record->words[record->count++] = word;
    return true;
}

/* A closed stdout is no error, since an application may close it on purpose. A full disk is one. */
static bool require_written(bool written, struct hd_error *error) {
    bool lost = !written && (errno == ENOSPC || errno == EDQUOT || errno == EFBIG || errno == EIO);
    return !lost || HD_ERROR(error, "cannot write the kernel's output: %s", strerror(errno));
}

bool hd_printer_flush(struct hd_error *error) {
    return require_written(fflush(stdout) == 0, error);
}

void hd_format_record(const struct hd_printer *printer, const uint32_t *words, size_t count,
                      FILE *out) {
    const struct hd_binary *binary = printer->binary;
    struct hd_format_tables tables = {printer->kernel,      binary->formats,       binary->values,
                                      binary->strings,      binary->strings_count, binary->data,
                                      printer->data_address};
    hd_print_record(&tables, words, count, out);
}

static bool print(struct hd_printer *printer, struct hd_record *record, struct hd_error *error) {
    /* The application's locale must not turn a decimal point into a comma. */
    locale_t previous = uselocale(printer->c_locale);
    fseek(printer->stream, 0, SEEK_SET);
    hd_format_record(printer, record->words, record->count, printer->stream);
    uselocale(previous);
    record->count = 0;
    if (fflush(printer->stream) != 0 || ferror(printer->stream))
        return HD_NO_MEMORY(error);
    errno = 0;
    fwrite(printer->text, 1, printer->text_size, stdout);
    /* A line-buffered stream counts the text as taken even when it could not be written. */
    return require_written(!ferror(stdout), error);
}

bool hd_printer_take(struct hd_printer *printer, uint32_t tag, uint32_t word,
                     struct hd_error *error) {
    if (!printer->records && !open_printer(printer))
        return HD_NO_MEMORY(error);
    uint32_t item = tag & HD_PRINTF_ITEM_MASK;
    if (item >= MAX_ITEMS)
        return HD_ERROR(error,
                        "the device sent printf output of a work-item that it does not have");
    struct hd_record *record = &printer->records[item];
    if (!append(record, word))
        return HD_NO_MEMORY(error);
    return !(tag & HD_PRINTF_END) || print(printer, record, error);
}

void hd_printer_close(struct hd_printer *printer) {
    for (size_t item = 0; printer->records && item < MAX_ITEMS; item++)
        free(printer->records[item].words);
    free(printer->records);
    if (printer->stream)
        fclose(printer->stream);
    free(printer->text);
    if (printer->c_locale)
        freelocale(printer->c_locale);
}

#include "host/driver/printf.h"

#include <stdlib.h>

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

static bool print(struct hd_printer *printer, struct hd_record *record) {
    /* The application's locale must not turn a decimal point into a comma. */
    locale_t previous = uselocale(printer->c_locale);
    fseek(printer->stream, 0, SEEK_SET);
    hd_format_record(printer, record->words, record->count, printer->stream);
    uselocale(previous);
    record->count = 0;
    if (fflush(printer->stream) != 0 || ferror(printer->stream))
        return false;
    fwrite(printer->text, 1, printer->text_size, stdout);
    return true;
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
    if (!append(record, word) || (tag & HD_PRINTF_END && !print(printer, record)))
        return HD_NO_MEMORY(error);
    return true;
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

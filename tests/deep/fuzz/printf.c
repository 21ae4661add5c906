/* A kernel's printf. The input is a format, a zero byte, and five bytes for each word of its
 * record: the argument's type and its bits. The same bytes are the kernel's constant data. */
#include "host/driver/printf/printf.h"

#include "host/base/numbers.h"
#include "tests/deep/fuzz/fuzz.h"

#include <stdlib.h>
#include <string.h>

enum { MAX_WORDS = 40, TYPE_AND_WORD = 5 };

static struct hd_binary_value type_of(uint8_t byte) {
    static const uint32_t widths[] = {1, 1, 1, 2, 3, 4, 8, 16};
    return (struct hd_binary_value){byte % 4 % 3, 1u << (byte >> 2) % 4, widths[(byte >> 4) % 8]};
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    char *text = strndup((const char *)data, size);
    size_t at = hd_min(strlen(text) + 1, size),
           count = hd_min((size - at) / TYPE_AND_WORD, MAX_WORDS);
    struct hd_binary_value values[MAX_WORDS];
    for (size_t i = 0; i < count; i++)
        values[i] = type_of(data[at + i * TYPE_AND_WORD]);
    struct hd_binary_format formats[] = {{0, {0, count}}, {HD_FORMAT_IN_DATA, {0, count}}};
    struct hd_binary binary = {.strings = text,
                               .strings_count = strlen(text) + 1,
                               .data = (uint8_t *)data,
                               .formats = formats,
                               .values = values};
    struct hd_binary_kernel kernel = {.data = {0, size}, .formats = {0, HD_COUNT(formats)}};
    struct hd_printer printer = {.binary = &binary, .kernel = &kernel};

    struct hd_error error;
    ENSURE(hd_printer_take(&printer, count ? 0 : HD_PRINTF_END, (size - at) % TYPE_AND_WORD % 3,
                           &error));
    for (size_t i = 0; i < count; i++) {
        uint32_t word;
        memcpy(&word, data + at + i * TYPE_AND_WORD + 1, sizeof word);
        ENSURE(hd_printer_take(&printer, i + 1 == count ? HD_PRINTF_END : 0, word, &error));
    }
    hd_printer_close(&printer);
    free(text);
    return 0;
}

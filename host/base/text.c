#include "host/base/text.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

size_t hd_trim(const char **text) {
    *text += strspn(*text, HD_BLANKS);
    size_t length = strlen(*text);
    while (length && strchr(HD_BLANKS, (*text)[length - 1]))
        length--;
    return length;
}

char *hd_format(const char *format, ...) {
    char *text;
    va_list arguments;
    va_start(arguments, format);
    int length = vasprintf(&text, format, arguments);
    va_end(arguments);
    return length < 0 ? NULL : text;
}

bool hd_has_suffix(const char *path, const char *suffix) {
    const char *dot = strrchr(path, '.');
    return dot && strcasecmp(dot, suffix) == 0;
}

bool hd_parse_count(const char *text, uint32_t *count) {
    unsigned long long value = strtoull(text, NULL, 10);
    *count = (uint32_t)value;
    return *text && !text[strspn(text, "0123456789")] && value <= UINT32_MAX;
}

const char *hd_past_byte_order_mark(const char *text) {
    static const char mark[] = "\xef\xbb\xbf";
    return strncmp(text, mark, strlen(mark)) == 0 ? text + strlen(mark) : text;
}

size_t hd_line_length(const char *line) {
    return strcspn(line, "\r\n");
}

const char *hd_next_line(const char *line) {
    line += hd_line_length(line);
    line += *line == '\r';
    return line + (*line == '\n');
}

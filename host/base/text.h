/* Strings, and text as users' editors save it. */
#ifndef HEDDLE_BASE_TEXT_H
#define HEDDLE_BASE_TEXT_H

#include "host/base/error.h"

#include <stddef.h>
#include <stdint.h>

#define HD_BLANKS " \t\r\n"

/* Moves `*text` past its leading blanks, and returns its length without the trailing ones. */
size_t hd_trim(const char **text);

/* The caller frees the text, which is NULL when the host is out of memory. */
HD_PRINTF(1) char *hd_format(const char *format, ...);

/* Whether a file's name ends in a suffix such as ".ini", in either case. */
bool hd_has_suffix(const char *path, const char *suffix);

/* Decimal digits and nothing else, below 2^32. */
bool hd_parse_count(const char *text, uint32_t *count);

const char *hd_past_byte_order_mark(const char *text);

/* Lines end as they do for Clang: at LF, CR or CRLF. */
size_t hd_line_length(const char *line);
const char *hd_next_line(const char *line);

#endif

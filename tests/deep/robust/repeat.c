#include "tests/deep/robust/repeat.h"

#include "tests/support/check.h"

#include <stdio.h>
#include <string.h>

static void write_part(FILE *out, const char *part, size_t size, unsigned index, unsigned count) {
    for (const char *c = part; c < part + size; c++) {
        if (*c == '@' && c[1] == '\'') {
            fprintf(out, "%u", index + 1);
            c++;
        } else if (*c == '@' || *c == '$') {
            fprintf(out, "%u", *c == '@' ? index : count);
        } else {
            fputc(*c, out);
        }
    }
}

char *repeated(const char *pattern, unsigned count) {
    char *text;
    size_t length;
    FILE *out = open_memstream(&text, &length);
    REQUIRE(out, "no memory for a source");
    for (bool quoted = false; *pattern; quoted = !quoted) {
        size_t size = strcspn(pattern, "`");
        for (unsigned i = 0; i < (quoted ? count : 1); i++)
            write_part(out, pattern, size, i, count);
        pattern += size + (pattern[size] != '\0');
    }
    fclose(out);
    return text;
}

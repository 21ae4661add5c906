/* The cycles that `--window` chooses for a trace or a wave. */
#include "host/tools/profiler/records.h"

#include <stdlib.h>
#include <string.h>

static bool take_bound(const char **text, uint64_t *bound) {
    size_t digits = strspn(*text, "0123456789");
    if (digits)
        *bound = strtoull(*text, NULL, 10);
    *text += digits;
    return digits < sizeof "1000000000000000000";
}

bool hd_parse_window(const char *text, struct hd_window *window) {
    *window = (struct hd_window){0, UINT64_MAX};
    if (!text || !take_bound(&text, &window->first) || *text != ':')
        return false;
    text++;
    return take_bound(&text, &window->end) && !*text && window->first < window->end;
}

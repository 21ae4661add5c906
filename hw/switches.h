/* How an environment variable says yes or no. The driver and the simulator plug-ins agree on it. */
#ifndef HEDDLE_SWITCHES_H
#define HEDDLE_SWITCHES_H

#include <stdbool.h>
#include <string.h>

#define HD_BLANKS " \t\r\n"

enum hd_switch { HD_SWITCH_UNSET, HD_SWITCH_OFF, HD_SWITCH_ON, HD_SWITCH_UNCLEAR };

/* Moves `*text` past its leading blanks, and returns its length without the trailing ones. */
static inline size_t hd_trim(const char **text) {
    *text += strspn(*text, HD_BLANKS);
    size_t length = strlen(*text);
    while (length && strchr(HD_BLANKS, (*text)[length - 1]))
        length--;
    return length;
}

/* `text` may be NULL. A whole number is on unless it is 0. */
static inline enum hd_switch hd_parse_switch(const char *text) {
    static const char *const words[] = {"false", "true", "off", "on", "no", "yes"};
    size_t length = text ? hd_trim(&text) : 0;
    if (!length)
        return HD_SWITCH_UNSET;
    if (strspn(text, "0123456789") == length)
        return strspn(text, "0") == length ? HD_SWITCH_OFF : HD_SWITCH_ON;
    for (size_t i = 0; i < sizeof words / sizeof *words; i++)
        if (strlen(words[i]) == length && strncasecmp(text, words[i], length) == 0)
            return i % 2 ? HD_SWITCH_ON : HD_SWITCH_OFF;
    return HD_SWITCH_UNCLEAR;
}

#endif

#include "host/base/settings.h"

#include "host/base/numbers.h"
#include "host/base/text.h"

#include <ctype.h>
#include <locale.h>
#include <stdio.h>
#include <unistd.h>

#define PREFIX "HEDDLE_"

enum kind { TEXT, SWITCH, SEED, MILLISECONDS };

static const char *const allowed[] = {[SWITCH] = "1, true, on or yes, or else 0, false, off or no",
                                      [SEED] = "a seed from 1 to 4294967295, or 0 for none",
                                      [MILLISECONDS] =
                                          "milliseconds, such as 2 or 0.5, or 0 for no limit"};

static const struct row {
    const char *name;
    enum kind kind;
    bool on_by_default;
} table[HD_SETTING_COUNT] = {
    [HD_SETTING_DEVICE] = {"HEDDLE_DEVICE", TEXT},
    [HD_SETTING_WATCHDOG_MS] = {"HEDDLE_WATCHDOG_MS", MILLISECONDS},
    [HD_SETTING_CACHE_DIR] = {"HEDDLE_CACHE_DIR", TEXT},
    [HD_SETTING_CHECK] = {"HEDDLE_CHECK", SWITCH},
    [HD_SETTING_EXPLAIN] = {"HEDDLE_EXPLAIN", SWITCH},
    [HD_SETTING_RACES] = {"HEDDLE_RACES", SWITCH, .on_by_default = true},
    [HD_SETTING_RESHAPE] = {"HEDDLE_RESHAPE", SWITCH, .on_by_default = true},
    [HD_SETTING_FP64] = {"HEDDLE_FP64", SWITCH},
    [HD_SETTING_SHUFFLE] = {"HEDDLE_SHUFFLE", SEED},
    [HD_SETTING_LOCKSTEP] = {"HEDDLE_LOCKSTEP", SWITCH},
    [HD_SETTING_STRESS] = {"HEDDLE_STRESS", SEED},
    [HD_SETTING_SOURCE_DIR] = {"HEDDLE_SOURCE_DIR", TEXT},
    [HD_SETTING_ETHERNET] = {"HEDDLE_ETHERNET", TEXT, .on_by_default = true},
    [HD_SETTING_ESTIMATE] = {"HEDDLE_ESTIMATE", SWITCH, .on_by_default = true},
    [HD_RUN_JOURNAL] = {"HEDDLE_RUN_JOURNAL", TEXT},
    [HD_RUN_DEADLINE] = {"HEDDLE_RUN_DEADLINE", MILLISECONDS},
    [HD_RUN_RECORDS] = {"HEDDLE_RUN_RECORDS", TEXT},
    [HD_RUN_WINDOW] = {"HEDDLE_RUN_WINDOW", TEXT},
    [HD_RUN_TRACE] = {"HEDDLE_RUN_TRACE", SWITCH},
    [HD_RUN_WAVE] = {"HEDDLE_RUN_WAVE", TEXT},
    [HD_RUN_DEBUG] = {"HEDDLE_RUN_DEBUG", TEXT},
    [HD_RUN_DEBUG_EVENTS] = {"HEDDLE_RUN_DEBUG_EVENTS", TEXT},
    [HD_RUN_DEBUG_OPTIMIZED] = {"HEDDLE_RUN_DEBUG_OPTIMIZED", SWITCH},
    [HD_RUN_NOTED] = {"HEDDLE_RUN_NOTED", SWITCH},
};

enum { USER_SETTINGS = HD_RUN_JOURNAL };

/* ---- Values ---- */

enum position { UNSET, OFF, ON, UNCLEAR };

/* `text` may be NULL. A whole number is on unless it is 0. */
static enum position parse_switch(const char *text) {
    static const char *const words[] = {"false", "true", "off", "on", "no", "yes"};
    size_t length = text ? hd_trim(&text) : 0;
    if (!length)
        return UNSET;
    if (strspn(text, "0123456789") == length)
        return strspn(text, "0") == length ? OFF : ON;
    for (size_t i = 0; i < HD_COUNT(words); i++)
        if (strlen(words[i]) == length && strncasecmp(text, words[i], length) == 0)
            return i % 2 ? ON : OFF;
    return UNCLEAR;
}

const char *hd_setting_name(enum hd_setting setting) {
    return table[setting].name;
}

bool hd_set(enum hd_setting setting, const char *value) {
    return setenv(table[setting].name, value, 1) == 0;
}

const char *hd_setting_text(enum hd_setting setting) {
    const char *text = getenv(table[setting].name);
    return text && text[strspn(text, HD_BLANKS)] ? text : NULL;
}

bool hd_setting_is_on(enum hd_setting setting) {
    const char *text = hd_setting_text(setting);
    return text ? parse_switch(text) != OFF : table[setting].on_by_default;
}

/* The host program's locale may want a decimal comma. */
static bool parse_decimal(const char *text, const char *characters, double *number) {
    size_t length = hd_trim(&text);
    locale_t plain = newlocale(LC_ALL_MASK, "C", (locale_t)0);
    char *end;
    *number = strtod_l(text, &end, plain);
    freelocale(plain);
    return strspn(text, characters) == length && end == text + length;
}

static bool parse(enum hd_setting setting, double *number) {
    const char *text = hd_setting_text(setting);
    enum position word = parse_switch(text);
    enum kind kind = table[setting].kind;
    *number = 0;
    if (kind == TEXT || word == UNSET || word == OFF)
        return true;
    if (kind == MILLISECONDS)
        return parse_decimal(text, "0123456789.", number);
    if (kind == SEED && parse_decimal(text, "0123456789", number))
        return *number <= UINT32_MAX;
    *number = 1;
    return word == ON;
}

double hd_setting_number(enum hd_setting setting) {
    double number;
    return parse(setting, &number) ? number : 0;
}

char *hd_setting_path(enum hd_setting setting) {
    const char *text = hd_setting_text(setting), *home = getenv("HOME");
    if (!text)
        return NULL;
    int length = (int)hd_trim(&text);
    /* No shell has seen a value from a CI system's YAML or an .env file. */
    if (home && strncmp(text, "~/", 2) == 0)
        return hd_format("%s%.*s", home, length - 1, text + 1);
    return strndup(text, (size_t)length);
}

char *hd_setting_choice(enum hd_setting setting) {
    return parse_switch(hd_setting_text(setting)) == UNCLEAR ? hd_setting_path(setting) : NULL;
}

char *hd_cache_folder(void) {
    const char *own = getenv(table[HD_SETTING_CACHE_DIR].name);
    if (own && parse_switch(own) != ON)
        return hd_setting_is_on(HD_SETTING_CACHE_DIR) ? hd_setting_path(HD_SETTING_CACHE_DIR)
                                                      : NULL;
    const char *caches = getenv("XDG_CACHE_HOME"), *home = getenv("HOME");
    if (caches && *caches)
        return hd_format("%s/heddle", caches);
    return home && *home ? hd_format("%s/.cache/heddle", home) : NULL;
}

const char *hd_temporary_folder(void) {
    const char *folder = getenv("TMPDIR");
    return folder && *folder == '/' ? folder : "/tmp";
}

bool hd_loader_is_redirected(void) {
    return getenv("OCL_ICD_VENDORS") || getenv("OCL_ICD_FILENAMES");
}

/* ---- Names that are not in the table ---- */

enum { LONGEST_NAME = 40, SLIP_EDITS = 2 };

/* Levenshtein's distance, in either case. A name that merely stops short, or goes on with another
 * word, is one edit away. */
static size_t distance(const char *name, size_t length, const char *known) {
    size_t known_length = strlen(known), shared = hd_min(length, known_length);
    if (length != known_length && strncasecmp(name, known, shared) == 0 &&
        (length < known_length ? known : name)[shared] == '_' && shared > strlen(PREFIX))
        return 1;
    size_t row[LONGEST_NAME + 1];
    for (size_t j = 0; j <= LONGEST_NAME; j++)
        row[j] = j;
    for (size_t i = 0; i < length; i++) {
        size_t diagonal = row[0]++;
        for (size_t j = 0; j < known_length; j++) {
            size_t replaced = diagonal + (toupper((unsigned char)name[i]) != known[j]);
            diagonal = row[j + 1];
            row[j + 1] = hd_min(replaced, hd_min(row[j], row[j + 1]) + 1);
        }
    }
    return row[known_length];
}

struct unknown_name {
    char **entry; /* In `environ` */
    int length;   /* Of its name */
    enum hd_setting nearest;
    bool is_slip; /* Else it may be the user's own, such as HEDDLE_HOME. */
};

static bool is_known(const char *name, size_t length) {
    for (const struct row *row = table; row < table + HD_SETTING_COUNT; row++)
        if (strlen(row->name) == length && strncmp(name, row->name, length) == 0)
            return true;
    return false;
}

/* Steps through the environment, from a zeroed `found`. */
static bool next_unknown_name(struct unknown_name *found) {
    for (char **entry = found->entry ? found->entry + 1 : environ; entry && *entry; entry++) {
        if (strncasecmp(*entry, PREFIX, strlen(PREFIX)) != 0)
            continue;
        size_t length = strcspn(*entry, "="), least = SIZE_MAX;
        if (is_known(*entry, length))
            continue;
        for (int setting = 0; setting < USER_SETTINGS; setting++) {
            size_t edits = distance(*entry, length, table[setting].name);
            if (edits < least)
                *found = (struct unknown_name){entry, (int)length, setting, edits <= SLIP_EDITS};
            least = hd_min(least, edits);
        }
        /* If the right name is set too, this one is the user's own, such as a list $HEDDLE_DEVICES
         * from which a script sets HEDDLE_DEVICE. */
        found->is_slip &= !getenv(table[found->nearest].name);
        return true;
    }
    return false;
}

/* ---- Refusals and notes ---- */

bool hd_validate_settings(struct hd_error *error) {
    for (int setting = 0; setting < USER_SETTINGS; setting++) {
        if (parse(setting, &(double){0}))
            continue;
        const char *text = hd_setting_text(setting);
        int length = (int)hd_min(hd_trim(&text), LONGEST_NAME);
        return HD_ERROR(error, "%s is `%.*s`; give %s", table[setting].name, length, text,
                        allowed[table[setting].kind]);
    }
    for (struct unknown_name found = {0}; next_unknown_name(&found);)
        if (found.is_slip)
            return HD_ERROR(error, "there is no setting %.*s; write %s, or unset it", found.length,
                            *found.entry, table[found.nearest].name);
    return true;
}

void hd_note_idle_settings(void) {
    if (hd_setting_is_on(HD_RUN_NOTED))
        return;
    for (struct unknown_name found = {0}; next_unknown_name(&found);)
        fprintf(stderr, "heddle: %.*s is no setting and has no effect; the nearest is %s\n",
                found.length, *found.entry, table[found.nearest].name);
    if (hd_setting_text(HD_SETTING_RACES) && hd_finding_races() && !hd_checking())
        fputs("heddle: HEDDLE_RACES has no effect without HEDDLE_CHECK=1 or --check\n", stderr);
}

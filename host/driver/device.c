#include "host/driver/device.h"

#include "host/base/files.h"
#include "host/base/numbers.h"

#include <glob.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>

#define CONFIG_SUFFIX ".ini"
#define BLANKS " \t\r\n"

static bool is_config_file(const char *text) {
    const char *suffix = strrchr(text, '.');
    return suffix && strcasecmp(suffix, CONFIG_SUFFIX) == 0;
}

/* A path that is too long becomes empty, and so names no file. */
HD_PRINTF(2) static void set_path(char path[PATH_MAX], const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    if (vsnprintf(path, PATH_MAX, format, arguments) >= PATH_MAX)
        *path = '\0';
    va_end(arguments);
}

static void set_installed_config(char path[PATH_MAX], const char *name) {
    set_path(path, "%s/share/heddle/configs/%s" CONFIG_SUFFIX, hd_prefix(), name);
}

static int stem_length(const char *file) {
    return (int)(strlen(file) - strlen(CONFIG_SUFFIX));
}

static bool refuse_config_name(const char *name, struct hd_error *error) {
    hd_error_format(error, "there is no configuration `%s`; give a file that ends in %s", name,
                    CONFIG_SUFFIX);
    char pattern[PATH_MAX];
    set_installed_config(pattern, "*");
    glob_t found;
    if (glob(pattern, 0, NULL, &found) == 0) {
        for (size_t i = 0; i < found.gl_pathc; i++) {
            const char *file = basename(found.gl_pathv[i]);
            hd_error_append(error, "%s %.*s", i ? "," : ", or one of", stem_length(file), file);
        }
        globfree(&found);
    }
    return false;
}

static bool find_simulator(struct hd_device *device, const char *kind, const char *config,
                           struct hd_error *error) {
    bool is_file = is_config_file(config), is_rtl = strcmp(kind, "rtl") == 0;
    char folder[PATH_MAX];
    device->kind = kind;
    if (!is_file)
        set_installed_config(device->config_path, config);
    else if (*config != '/' &&
             getcwd(folder, sizeof folder)) /* It may change before the opening. */
        set_path(device->config_path, "%s/%s", folder, config);
    else
        set_path(device->config_path, "%s", config);
    if (!is_file && access(device->config_path, F_OK) != 0)
        return refuse_config_name(config, error);
    if (!hd_config_read(&device->config, device->config_path, error->text, sizeof error->text))
        return false;

    const char *file = basename(device->config_path);
    if (is_rtl)
        set_path(device->plugin_path, "%s/lib/heddle/rtl-%.*s.so", hd_prefix(), stem_length(file),
                 file);
    else
        set_path(device->plugin_path, "%s/lib/heddle/model.so", hd_prefix());
    if (access(device->plugin_path, F_OK) != 0)
        return HD_ERROR(error, "its simulator, %s, has not been built; run make%s%s",
                        device->plugin_path, is_rtl && is_file ? " rtl CONFIG=" : "",
                        is_rtl && is_file ? config : "");
    /* A user's file may have changed since its simulator was built, which only opening shows. */
    return !(is_rtl && is_file) || hd_device_open(device, error);
}

static bool find_device(struct hd_device *device, const char *name, struct hd_error *error) {
    static const char *const simulators[] = {"rtl", "model"}, *const boards[] = {"usb", "serial"};
    size_t length = strcspn(name, ":");
    for (size_t i = 0; i < HD_COUNT(simulators); i++)
        if (name[length] && length == strlen(simulators[i]) &&
            strncasecmp(name, simulators[i], length) == 0)
            return find_simulator(device, simulators[i], name + length + 1, error);
    for (size_t i = 0; i < HD_COUNT(boards); i++)
        if (length == strlen(boards[i]) && strncasecmp(name, boards[i], length) == 0)
            return HD_ERROR(error, "this version has no %s transport, so it cannot reach a board",
                            boards[i]);
    return HD_ERROR(error, "a device is rtl:CONFIG or model:CONFIG, such as " HD_DEFAULT_DEVICE);
}

static char *trim(char *text) {
    text += strspn(text, BLANKS);
    for (size_t end = strlen(text); end && strchr(BLANKS, text[end - 1]); end--)
        text[end - 1] = '\0';
    return text;
}

bool hd_find_devices(void (*take)(const char *name, const struct hd_device *device)) {
    const char *setting = getenv("HEDDLE_DEVICE");
    bool is_set = setting && setting[strspn(setting, BLANKS)];
    char *names = strdup(is_set ? setting : HD_DEFAULT_DEVICE);
    bool all = names != NULL;
    size_t count = 0;
    for (char *rest = names; rest;) {
        const char *name = trim(strsep(&rest, ","));
        struct hd_device device = {0};
        struct hd_error error = {0};
        bool found = count < HD_MAX_DEVICES
                         ? find_device(&device, name, &error)
                         : HD_ERROR(&error, "there can be at most %d devices", HD_MAX_DEVICES);
        if (!found)
            fprintf(stderr, "heddle: no device `%s`: %s\n", name, error.text);
        else if (take)
            take(name, &device);
        count += found;
        all &= found;
    }
    free(names);
    return all;
}

static bool check_identity(struct hd_device *device, struct hd_link *link, struct hd_error *error) {
    uint32_t words[HD_IDENTITY_WORDS];
    struct hd_config actual;
    if (!hd_link_read(link, HD_CONTROL_IDENTITY, words, HD_IDENTITY_WORDS, error) ||
        !hd_config_from_identity(&actual, words, error->text, sizeof error->text))
        return false;
#define COMPARE_KEY(key, KEY)                                                                      \
    if (actual.key != device->config.key)                                                          \
        return HD_ERROR(error, "%s was built with " #key " = %u, not %u; run make rtl CONFIG=%s",  \
                        device->plugin_path, actual.key, device->config.key, device->config_path);
    HD_CONFIG_KEYS(COMPARE_KEY)
    return true;
}

bool hd_device_open(struct hd_device *device, struct hd_error *error) {
    if (device->link)
        return true;
    struct hd_transport *transport =
        hd_simulator_open(device->plugin_path, device->config_path, error);
    struct hd_link *link = transport ? hd_link_open(transport, error) : NULL;
    if (link && check_identity(device, link, error))
        device->link = link;
    else if (link)
        hd_link_close(link);
    return device->link != NULL;
}

static bool differs(const struct hd_words *held, const struct hd_words *wanted, size_t i) {
    return wanted->known[i] && (!held->known[i] || held->values[i] != wanted->values[i]);
}

bool hd_device_update(struct hd_device *device, uint32_t address, struct hd_words *held,
                      const struct hd_words *wanted, struct hd_error *error) {
    /* Resending this many unchanged words costs less than another frame and its reply. */
    enum { MAX_GAP = 4 };
    for (size_t first = 0; first < HD_BANK_WORDS; first++) {
        if (!differs(held, wanted, first))
            continue;
        size_t last = first;
        for (size_t i = first; i < HD_BANK_WORDS && i <= last + MAX_GAP + 1; i++)
            if (differs(held, wanted, i))
                last = i;
        for (size_t i = first; i <= last; i++)
            hd_set_word(held, i, wanted->known[i] ? wanted->values[i] : held->values[i]);
        if (!hd_link_write(device->link, address + 4 * (uint32_t)first, held->values + first,
                           last - first + 1, error))
            return false;
    }
    return true;
}

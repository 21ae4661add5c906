/* From the names in HEDDLE_DEVICE to devices. */
#include "host/backend/board.h"
#include "host/backend/simulator/rtl_builder.h"
#include "host/base/files.h"
#include "host/base/numbers.h"
#include "host/base/settings.h"
#include "host/base/text.h"
#include "hw/switches.h"

#include <glob.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>

#define CONFIG_SUFFIX ".ini"

/* A path that is too long becomes empty, and so names no file. */
HD_PRINTF(2) static void set_path(char path[PATH_MAX], const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    if (vsnprintf(path, PATH_MAX, format, arguments) >= PATH_MAX)
        *path = '\0';
    va_end(arguments);
}

/* The working folder may change before the device is opened. */
static void set_absolute_path(char path[PATH_MAX], const char *given) {
    char folder[PATH_MAX];
    if (*given != '/' && getcwd(folder, sizeof folder))
        set_path(path, "%s/%s", folder, given);
    else
        set_path(path, "%s", given);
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

bool hd_find_config(struct hd_config *config, char path[PATH_MAX], const char *name,
                    struct hd_error *error) {
    if (hd_has_suffix(name, CONFIG_SUFFIX)) {
        set_absolute_path(path, name);
    } else {
        set_installed_config(path, name);
        if (access(path, F_OK) != 0)
            return refuse_config_name(name, error);
    }
    return hd_config_read(config, path, error->text, sizeof error->text);
}

static bool find_simulator(struct hd_device *device, const char *kind, const char *config,
                           struct hd_error *error) {
    bool is_file = hd_has_suffix(config, CONFIG_SUFFIX), is_rtl = strcmp(kind, "rtl") == 0;
    device->kind = kind;
    if (!hd_find_config(&device->config, device->config_path, config, error))
        return false;

    /* A file is read again on opening, so that must not wait until it may have changed. */
    if (is_rtl)
        return hd_find_rtl(device, is_file ? NULL : config, error) &&
               (!is_file || hd_device_open(device, error));
    set_path(device->plugin_path, "%s/lib/heddle/model.so", hd_prefix());
    return access(device->plugin_path, F_OK) == 0 ||
           HD_ERROR(error, "its simulator, %s, is missing; build or install Heddle again",
                    device->plugin_path);
}

struct search {
    hd_device_visitor *visit;
    void *context;
    size_t found, missing;
    struct hd_usb_devices *usb; /* Listed when first needed */
    bool usb_taken[HD_MAX_USB_DEVICES];
};

/* `error` is NULL for a device that can be used. */
static void report(struct search *search, const char *name, const struct hd_device *device,
                   const struct hd_error *error) {
    struct hd_error too_many = {0};
    if (!error && search->found == HD_MAX_DEVICES) {
        hd_error_format(&too_many, "there can be at most %d devices", HD_MAX_DEVICES);
        error = &too_many;
    }
    ++*(error ? &search->missing : &search->found);
    search->visit(name, device, error, search->context);
}

/* Returns the number of devices that match. One that was named before is not reported again. */
static size_t find_on_usb(struct search *search, const char *wanted) {
    size_t matches = 0;
    if (!search->usb)
        search->usb = hd_list_usb_devices();
    for (size_t i = 0; search->usb && i < search->usb->count; i++) {
        struct hd_device device = {.kind = "usb", .usb = search->usb->at[i]};
        struct hd_error error = {0};
        if (!hd_usb_matches(&device.usb, wanted))
            continue;
        matches++;
        if (!search->usb_taken[i])
            report(search, device.usb.name, &device,
                   hd_identify_board(&device, &error) ? NULL : &error);
        search->usb_taken[i] = true;
    }
    return matches;
}

/* The text after `kind` and a colon, or NULL. */
static const char *after(const char *kind, const char *name) {
    size_t length = strlen(kind);
    return strncasecmp(name, kind, length) == 0 && name[length] == ':' ? name + length + 1 : NULL;
}

static void find_named(struct search *search, const char *name) {
    struct hd_device device = {0};
    struct hd_error error = {0};
    bool found;
    const char *rest;
    if ((rest = after("usb", name)) || strcasecmp(name, "usb") == 0) {
        if (find_on_usb(search, rest))
            return;
        found = search->usb ? hd_explain_absence(search->usb, rest, &error) : HD_NO_MEMORY(&error);
    } else if ((rest = after("serial", name)) && *rest) {
        device.kind = "serial";
        set_absolute_path(device.tty, rest);
        found = hd_identify_board(&device, &error);
    } else if ((rest = after("rtl", name))) {
        found = find_simulator(&device, "rtl", rest, &error);
    } else if ((rest = after("model", name))) {
        found = find_simulator(&device, "model", rest, &error);
    } else {
        found = HD_ERROR(&error, "a device is usb, usb:SERIAL, serial:TTY, rtl:CONFIG or "
                                 "model:CONFIG, such as " HD_DEFAULT_DEVICE);
    }
    report(search, name, &device, found ? NULL : &error);
}

static const char *trim(char *text) {
    const char *start = text;
    size_t length = hd_trim(&start);
    text[(size_t)(start - text) + length] = '\0';
    return start;
}

bool hd_visit_devices(const char *names, hd_device_visitor *visit, void *context) {
    struct search search = {.visit = visit, .context = context};
    if (!names)
        find_on_usb(&search, NULL);
    /* Nobody asked for a board, so one that cannot be used is only a warning. */
    search.missing = 0;
    char *list = search.found ? NULL : strdup(names ? names : HD_DEFAULT_DEVICE);
    for (char *rest = list; rest;)
        find_named(&search, trim(strsep(&rest, ",")));
    free(list);
    free(search.usb);
    return search.found && !search.missing;
}

const char *hd_named_devices(const char *otherwise) {
    const char *setting = hd_setting_text(HD_SETTING_DEVICE);
    return setting ? setting : otherwise;
}

struct taker {
    void (*take)(const char *name, const struct hd_device *device);
};

static void take_or_explain(const char *name, const struct hd_device *device,
                            const struct hd_error *error, void *context) {
    const struct taker *taker = context;
    if (error)
        fprintf(stderr, "heddle: no device `%s`: %s\n", name, error->text);
    else if (taker->take)
        taker->take(name, device);
}

bool hd_find_devices(void (*take)(const char *name, const struct hd_device *device)) {
    struct hd_error error;
    if (!hd_validate_settings(&error)) {
        fprintf(stderr, "heddle: no device is offered: %s\n", error.text);
        return false;
    }
    hd_note_idle_settings();
    return hd_visit_devices(hd_named_devices(NULL), take_or_explain, &(struct taker){take});
}

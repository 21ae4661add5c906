#include "host/backend/search.h"

#include "host/base/text.h"

struct hd_search {
    hd_search_visitor *visit;
    void *context;
    size_t found, missing;
    void *states[HD_BACKEND_COUNT]; /* In the order of hd_backends */
};

void hd_report_device(struct hd_search *search, const char *name, const struct hd_found *found,
                      const struct hd_error *error) {
    struct hd_error too_many = {0};
    if (!error && search->found == HD_MAX_DEVICES) {
        hd_error_format(&too_many, "there can be at most %d devices", HD_MAX_DEVICES);
        error = &too_many;
    }
    ++*(error ? &search->missing : &search->found);
    search->visit(name, found, error, search->context);
}

static void find_named(struct hd_search *search, const char *name) {
    const char *rest;
    const struct hd_backend *backend = hd_backend_of(name, &rest);
    for (size_t i = 0; i < HD_BACKEND_COUNT; i++)
        if (hd_backends[i] == backend &&
            hd_backends[i]->find(search, &search->states[i], name, rest))
            return;
    struct hd_error error = {0};
    hd_error_format(&error, "a device is usb, usb:SERIAL, serial:TTY, rtl:CONFIG or "
                            "model:CONFIG, such as " HD_DEFAULT_DEVICE);
    hd_report_device(search, name, &(struct hd_found){0}, &error);
}

static const char *trim(char *text) {
    const char *start = text;
    size_t length = hd_trim(&start);
    text[(size_t)(start - text) + length] = '\0';
    return start;
}

bool hd_search_devices(const char *names, hd_search_visitor *visit, void *context) {
    struct hd_search search = {.visit = visit, .context = context};
    for (size_t i = 0; !names && i < HD_BACKEND_COUNT; i++)
        if (hd_backends[i]->discover)
            hd_backends[i]->discover(&search, &search.states[i]);
    /* Nobody asked for a board, so one that cannot be used is only a warning. */
    search.missing = 0;
    char *list = search.found ? NULL : strdup(names ? names : HD_DEFAULT_DEVICE);
    for (char *rest = list; rest;)
        find_named(&search, trim(strsep(&rest, ",")));
    free(list);
    for (size_t i = 0; i < HD_BACKEND_COUNT; i++)
        free(search.states[i]);
    return search.found && !search.missing;
}

const char *hd_named_devices(const char *otherwise) {
    const char *setting = hd_setting_text(HD_SETTING_DEVICE);
    return setting ? setting : otherwise;
}

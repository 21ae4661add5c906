#include "host/backend/backend.h"

#include <stdio.h>
#include <strings.h>

_Static_assert(HD_SETTING_COUNT <= 32, "a backend's `settings` has a bit for each");

const struct hd_backend *const hd_backends[HD_BACKEND_COUNT] = {
    &hd_rtl_backend, &hd_model_backend, &hd_usb_backend, &hd_serial_backend};

const struct hd_backend *hd_backend_of(const char *name, const char **rest) {
    size_t length = strcspn(name, ":");
    if (rest)
        *rest = name[length] ? name + length + 1 : NULL;
    for (size_t i = 0; i < HD_BACKEND_COUNT; i++)
        if (strlen(hd_backends[i]->name) == length &&
            strncasecmp(name, hd_backends[i]->name, length) == 0)
            return hd_backends[i];
    return NULL;
}

static void note_if_ignored(const struct hd_backend *backend, enum hd_setting setting) {
    if (backend->settings >> setting & 1 || !hd_setting_is_on(setting))
        return;
    struct hd_error needed = {0};
    for (size_t i = 0; i < HD_BACKEND_COUNT; i++)
        if (hd_backends[i]->settings >> setting & 1)
            hd_error_append(&needed, "%s%s:", *needed.text ? " or " : "", hd_backends[i]->name);
    if (*needed.text)
        fprintf(stderr, "heddle: %s has no effect on a %s: device; it needs %s\n",
                hd_setting_name(setting), backend->name, needed.text);
}

struct hd_link *hd_open_endpoint(const struct hd_endpoint *endpoint, const struct hd_config *config,
                                 struct hd_error *error) {
    struct hd_link *link = endpoint->backend->open(endpoint, config, error);
    for (int setting = 0; link && setting < HD_SETTING_COUNT; setting++)
        note_if_ignored(endpoint->backend, setting);
    return link;
}

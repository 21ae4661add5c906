/* Makes devices of what the backends find. */
#include "host/driver/device.h"

#include <stdio.h>

struct visitor {
    hd_device_visitor *visit;
    void *context;
};

static void visit_found(const char *name, const struct hd_found *found,
                        const struct hd_error *error, void *context) {
    const struct visitor *visitor = context;
    struct hd_device device = {.endpoint = found->endpoint,
                               .config = found->config,
                               .ethernet_megabits = found->ethernet_megabits,
                               .link = found->link};
    visitor->visit(name, &device, error, visitor->context);
}

bool hd_visit_devices(const char *names, hd_device_visitor *visit, void *context) {
    return hd_search_devices(names, visit_found, &(struct visitor){visit, context});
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

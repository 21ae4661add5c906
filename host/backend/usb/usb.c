/* usb and usb:SERIAL are boards behind an FTDI bridge. An address is a struct hd_usb_device. */
#include "host/backend/usb/usb.h"

#include "host/backend/board.h"

_Static_assert(sizeof(struct hd_usb_device) <= PATH_MAX, "it fits an endpoint's address");

/* The state of a search, which lists the bus once. */
struct bus {
    struct hd_usb_devices devices;
    bool reported[HD_MAX_USB_DEVICES];
};

static struct bus *list_bus(void **state) {
    if (*state)
        return *state;
    struct hd_usb_devices *devices = hd_list_usb_devices();
    struct bus *bus = devices ? calloc(1, sizeof *bus) : NULL;
    if (bus)
        bus->devices = *devices;
    free(devices);
    return *state = bus;
}

static const char *board_name(const struct hd_usb_device *device) {
    return device->board ? device->board->name : NULL;
}

bool hd_identify_usb(const struct hd_usb_device *device, struct hd_found *found,
                     struct hd_error *error) {
    *found = (struct hd_found){.endpoint.backend = &hd_usb_backend};
    memcpy(found->endpoint.address, device, sizeof *device);
    return hd_identify_board(hd_usb_open(device, error), board_name(device), found, error);
}

bool hd_explain_absence(const struct hd_usb_devices *devices, const char *wanted,
                        struct hd_error *error) {
    if (wanted)
        hd_error_format(error, "absent: no FT231X or FT2232 has this serial number or port");
    else
        hd_error_format(error, "absent: no ULX3S or iCEBreaker is plugged in");
    hd_error_append(error, "\n  Use a cable that carries data, and on a ULX3S the socket US1.");
    for (size_t i = 0; i < devices->count; i++) {
        const struct hd_usb_device *device = &devices->at[i];
        hd_error_append(error, "\n  %s is there: \"%s\"", device->name, device->product);
        if (!hd_usb_matches(device, NULL))
            hd_error_append(error, ", which is used only when it is named");
        if (device->board && device->board->only_by_name)
            hd_error_append(
                error, "\n  Some boards have that string. If it is an %s, set HEDDLE_DEVICE=%s.",
                device->board->name, device->name);
    }
    return false;
}

/* Returns the number of devices that match. One that was named before is not reported again. */
static size_t report_matches(struct hd_search *search, struct bus *bus, const char *wanted) {
    size_t matches = 0;
    for (size_t i = 0; bus && i < bus->devices.count; i++) {
        const struct hd_usb_device *device = &bus->devices.at[i];
        if (!hd_usb_matches(device, wanted))
            continue;
        matches++;
        struct hd_found found;
        struct hd_error error = {0};
        if (!bus->reported[i])
            hd_report_device(search, device->name, &found,
                             hd_identify_usb(device, &found, &error) ? NULL : &error);
        bus->reported[i] = true;
    }
    return matches;
}

static void discover(struct hd_search *search, void **state) {
    report_matches(search, list_bus(state), NULL);
}

static bool find(struct hd_search *search, void **state, const char *name, const char *wanted) {
    struct bus *bus = list_bus(state);
    if (report_matches(search, bus, wanted))
        return true;
    struct hd_error error = {0};
    if (bus)
        hd_explain_absence(&bus->devices, wanted, &error);
    else
        (void)HD_NO_MEMORY(&error);
    hd_report_device(search, name, &(struct hd_found){.endpoint.backend = &hd_usb_backend}, &error);
    return true;
}

static struct hd_link *open_board(const struct hd_endpoint *endpoint,
                                  const struct hd_config *config, struct hd_error *error) {
    struct hd_usb_device device;
    memcpy(&device, endpoint->address, sizeof device);
    return hd_take_board(hd_usb_open(&device, error), board_name(&device), config, error);
}

const struct hd_backend hd_usb_backend = {
    .name = "usb",
    .timed = true,
    .discover = discover,
    .find = find,
    .open = open_board,
};

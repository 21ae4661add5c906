/* Opening a device, and its control space. device_names.c finds it. */
#include "host/driver/device.h"

#include "host/base/settings.h"
#include "host/driver/board.h"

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

static struct hd_link *start_simulator(struct hd_device *device, struct hd_error *error) {
    struct hd_transport *transport =
        hd_simulator_open(device->plugin_path, device->config_path, error);
    struct hd_link *link = transport ? hd_link_open(transport, NULL, error) : NULL;
    if (!link || check_identity(device, link, error))
        return link;
    hd_link_close(link);
    return NULL;
}

bool hd_device_open(struct hd_device *device, struct hd_error *error) {
    if (device->link)
        return true;
    device->link =
        *device->plugin_path ? start_simulator(device, error) : hd_take_board(device, error);
    if (device->link)
        hd_note_settings_ignored_by(device->kind);
    return device->link != NULL;
}

bool hd_await_idle(struct hd_link *link, uint32_t status[HD_STATUS_WORDS], struct hd_error *error) {
    /* Far longer than a copy of all memory or an abort takes, when each wait times out. */
    enum { MAX_WAITS = 4096 };
    for (int waits = 0; waits < MAX_WAITS; waits++) {
        if (!hd_link_wait(link, HD_CONTROL_STATUS, status, HD_STATUS_WORDS, error))
            return false;
        if (!(status[HD_STATUS_STATE] & 1))
            return true;
    }
    return HD_ERROR(error, "the device does not come to rest; load its bitstream again");
}

bool hd_stop_launch(struct hd_link *link, struct hd_error *error) {
    const uint32_t command = HD_COMMAND_ABORT;
    uint32_t status[HD_STATUS_WORDS];
    return hd_link_write(link, HD_CONTROL_LAUNCH + 4 * HD_LAUNCH_COMMAND, &command, 1, error) &&
           hd_await_idle(link, status, error);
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

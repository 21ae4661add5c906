/* Opening a device, and its control space. device_names.c finds it. */
#include "host/driver/device.h"

#include "host/backend/board.h"
#include "host/base/settings.h"

static bool validate_identity(struct hd_device *device, struct hd_link *link,
                              struct hd_error *error) {
    uint32_t words[HD_IDENTITY_WORDS];
    struct hd_config actual;
    if (!hd_link_read(link, HD_CONTROL_IDENTITY, words, HD_IDENTITY_WORDS, error) ||
        !hd_config_from_identity(&actual, words, error->text, sizeof error->text))
        return false;
#define COMPARE_KEY(key, KEY)                                                                      \
    if (actual.key != device->config.key)                                                          \
        return HD_ERROR(error,                                                                     \
                        "%s was built with " #key                                                  \
                        " = %u, not %u; the device rtl:%s builds one that fits",                   \
                        device->plugin_path, actual.key, device->config.key, device->config_path);
    HD_CONFIG_KEYS(COMPARE_KEY)
    return true;
}

static struct hd_link *start_simulator(struct hd_device *device, struct hd_error *error) {
    struct hd_transport *transport =
        hd_simulator_open(device->plugin_path, device->config_path, error);
    struct hd_link *link = transport ? hd_link_open(transport, NULL, error) : NULL;
    if (!link || validate_identity(device, link, error))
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

static bool halt(struct hd_link *link, uint32_t status[HD_STATUS_WORDS], struct hd_error *error) {
    if (!hd_write_launch_word(link, HD_LAUNCH_COMMAND, HD_COMMAND_HALT, error) ||
        !hd_link_wait(link, HD_CONTROL_STATUS, status, HD_STATUS_WORDS, error))
        return false;
    return !hd_status_running(status) ||
           HD_ERROR(error, "the core does not stop its launch; load its bitstream again, or undo "
                           "the last change to rtl/core/control");
}

/* A sound core completes no instruction for this long only while it writes its cache back. */
static uint64_t longest_pause(const struct hd_config *config) {
    return (1 << 16) + 4 * (uint64_t)config->cache_bytes;
}

bool hd_await_status(struct hd_device *device, struct hd_progress *progress,
                     uint32_t status[HD_STATUS_WORDS], struct hd_error *error) {
    /* The cycle count rests only until the host has made room in the printf ring. */
    enum { MAX_IDLE_WAITS = 16 };
    if (!hd_link_wait(device->link, HD_CONTROL_STATUS, status, HD_STATUS_WORDS, error))
        return false;
    if (!hd_status_running(status))
        return true;
    uint64_t cycles = hd_status_cycles(status);
    progress->idle_waits = cycles == progress->last_cycles ? progress->idle_waits + 1 : 0;
    progress->last_cycles = cycles;
    progress->stuck = progress->idle_waits > MAX_IDLE_WAITS;
    if (cycles - progress->sampled_cycles > longest_pause(&device->config)) {
        uint32_t instructions;
        if (!hd_link_read(device->link, HD_CONTROL_COUNTERS + 8 * HD_COUNTER_INSTRUCTIONS,
                          &instructions, 1, error) ||
            !hd_link_read(device->link, HD_CONTROL_STATUS, status, HD_STATUS_WORDS, error))
            return false;
        progress->stuck = progress->sampled_cycles && hd_status_running(status) &&
                          instructions == progress->sampled_instructions;
        progress->sampled_cycles = hd_status_cycles(status);
        progress->sampled_instructions = instructions;
    }
    return !progress->stuck || halt(device->link, status, error);
}

bool hd_stop_launch(struct hd_link *link, struct hd_error *error) {
    /* Longer than the largest cache takes to be written back, when each wait times out. */
    enum { MAX_WAITS = 8 };
    uint32_t status[HD_STATUS_WORDS];
    if (!hd_write_launch_word(link, HD_LAUNCH_COMMAND, HD_COMMAND_ABORT, error))
        return false;
    for (int waits = 0; waits < MAX_WAITS; waits++) {
        if (!hd_link_wait(link, HD_CONTROL_STATUS, status, HD_STATUS_WORDS, error))
            return false;
        if (!hd_status_running(status))
            return true;
        /* A full printf ring would end each wait at once. */
        if (!hd_write_launch_word(link, HD_LAUNCH_PRINTF_TAIL, status[HD_STATUS_PRINTF_HEAD],
                                  error))
            return false;
    }
    return halt(link, status, error);
}

static bool differs(const struct hd_words *held, const struct hd_words *wanted, size_t i) {
    return wanted->valid[i] && (!held->valid[i] || held->values[i] != wanted->values[i]);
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
            hd_set_word(held, i, wanted->valid[i] ? wanted->values[i] : held->values[i]);
        if (!hd_link_write(device->link, address + 4 * (uint32_t)first, held->values + first,
                           last - first + 1, error))
            return false;
    }
    return true;
}

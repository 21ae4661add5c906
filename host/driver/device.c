/* Opening a device, watching its progress, and keeping track of its control space. */
#include "host/driver/device.h"

bool hd_device_open(struct hd_device *device, struct hd_error *error) {
    if (!device->link)
        device->link = hd_open_endpoint(&device->endpoint, &device->config, error);
    return device->link != NULL;
}

/* A sound core completes no instruction for this long only while it writes its cache back. */
static uint64_t longest_pause(const struct hd_config *config) {
    return (1 << 16) + (4 + config->memory_latency / 16) * (uint64_t)config->cache_bytes;
}

static bool read_instructions(struct hd_device *device, uint32_t *count, struct hd_error *error) {
    return hd_link_read(device->link, HD_CONTROL_COUNTERS + 8 * HD_COUNTER_INSTRUCTIONS, count, 1,
                        error);
}

bool hd_await_status(struct hd_device *device, struct hd_progress *progress,
                     uint32_t status[HD_STATUS_WORDS], struct hd_error *error) {
    /* The cycle count stops while the printf ring is full, and the host empties that after each
     * wait. The model's estimate may stand still for longer. If the instructions do so too for this
     * many waits, the core is stuck. */
    enum { MAX_IDLE_WAITS = 16 };
    if (!hd_link_wait(device->link, HD_CONTROL_STATUS, status, HD_STATUS_WORDS, error))
        return false;
    if (!hd_status_running(status))
        return true;
    uint64_t cycles = hd_status_cycles(status);
    uint32_t instructions = progress->last_instructions;
    if (cycles == progress->last_cycles && !read_instructions(device, &instructions, error))
        return false;
    bool is_idle = cycles == progress->last_cycles && instructions == progress->last_instructions;
    progress->idle_waits = is_idle ? progress->idle_waits + 1 : 0;
    progress->last_instructions = instructions;
    progress->last_cycles = cycles;
    progress->stuck = progress->idle_waits > MAX_IDLE_WAITS;
    if (cycles - progress->sampled_cycles > longest_pause(&device->config)) {
        if (!read_instructions(device, &instructions, error) ||
            !hd_link_read(device->link, HD_CONTROL_STATUS, status, HD_STATUS_WORDS, error))
            return false;
        progress->stuck = progress->sampled_cycles && hd_status_running(status) &&
                          instructions == progress->sampled_instructions;
        progress->sampled_cycles = hd_status_cycles(status);
        progress->sampled_instructions = instructions;
    }
    return !progress->stuck || hd_halt_core(device->link, status, error);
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

/* Zeroing all of an SDRAM takes a quarter of a second, so a board with segments keeps a note of how
 * much was used. No kernel can have stored outside that. */
#include "host/driver/memory/wipe.h"

#include "host/base/numbers.h"
#include "host/base/settings.h"
#include "host/driver/launch/internal_kernel.h"
#include "host/driver/memory/blit.h"
#include "hw/decode.h"

static bool keeps_usage(const struct hd_device *device) {
    return !hd_link_memory(device->link) && hd_has_segments(&device->config);
}

static uint32_t checksum(struct hd_usage usage) {
    return usage.bottom * 0x9e3779b1U + usage.top * 0x85ebca6bU;
}

bool hd_record_usage(struct hd_device *device, struct hd_usage usage, struct hd_error *error) {
    const uint32_t note[HD_USAGE_WORDS] = {usage.bottom, usage.top, checksum(usage)};
    return !keeps_usage(device) ||
           hd_link_write(device->link, HD_USAGE_ADDRESS, note, HD_USAGE_WORDS, error);
}

/* Without a sound note, as after power-up or another design, anything may have been used. */
static bool read_usage(struct hd_device *device, struct hd_usage *usage, struct hd_error *error) {
    uint32_t note[HD_USAGE_WORDS], size = device->config.memory_bytes;
    *usage = (struct hd_usage){.bottom = size};
    if (!keeps_usage(device))
        return true;
    if (!hd_link_read(device->link, HD_USAGE_ADDRESS, note, HD_USAGE_WORDS, error))
        return false;
    struct hd_usage noted = {note[0], note[1]};
    if (note[2] == checksum(noted) && (noted.bottom | noted.top) % HD_LIMIT_ALIGNMENT == 0 &&
        hd_within(hd_max(noted.bottom, HD_WINDOW_FIRST_MAPPED), noted.top, size))
        *usage = noted;
    return true;
}

static bool wipe_global_memory(struct hd_device *device, struct hd_error *error) {
    const uint32_t start = HD_WINDOW_FIRST_MAPPED;
    struct hd_usage usage;
    return read_usage(device, &usage, error) &&
           hd_blit_zero(device, start, hd_max(usage.bottom, start) - start, error) &&
           hd_blit_zero(device, device->config.memory_bytes - usage.top, usage.top, error) &&
           hd_record_usage(device, (struct hd_usage){0}, error);
}

/* Without a cache, the internal kernel's own code lies at the start of local memory, so it must not
 * zero that part. */
static bool wipe_local_memory(struct hd_device *device, struct hd_error *error) {
    static const uint8_t zeros[HD_MAX_INTERNAL_BYTES];
    uint32_t size = device->config.local_bytes;
    uint32_t spared = device->config.cache_bytes ? 0 : hd_min(sizeof zeros, size);
    return hd_blit_zero(device, HD_WINDOW_LOCAL + spared, size - spared, error) &&
           hd_link_store(device->link, 0, zeros, spared, error);
}

/* The host cannot write the printf ring, so a kernel prints enough zeros to overwrite all of it. */
static bool wipe_printf_ring(struct hd_device *device, struct hd_error *error) {
    enum { ZERO = HD_INTERNAL_OFFSET + 1 };
    const uint32_t body[] = {hd_encode(HD_ENCODED_LI, ZERO, 0, 0),
                             (uint32_t)HD_ENCODED_PRT | HD_PLACE(ZERO, RC)};
    struct hd_internal_kernel kernel = {
        body, HD_COUNT(body), device->config.printf_entries, 1, {0}};
    return hd_complete_internal_kernel(device, &kernel, error);
}

/* Fills every warp that a launch can have. The registers above r31 are those of the upper half of
 * the warps, whether or not a group can be placed there. */
static bool wipe_registers(struct hd_device *device, struct hd_error *error) {
    const struct hd_config *config = &device->config;
    uint32_t code[2 * HD_WARP_REGISTERS + 1], length = 0;
    for (; length < config->registers; length++)
        code[length] = hd_encode(HD_ENCODED_LI, length, 0, 0);
    code[length++] = hd_encode(HD_ENCODED_EXIT, 0, 0, 0);
    uint32_t groups = hd_min(config->groups, config->local_bytes / (4 * config->lanes));
    uint32_t group_size = hd_min(config->max_group_size, config->warps / groups * config->lanes);
    struct hd_bare_launch launch = {code, length, group_size, groups, 0};
    uint32_t status[HD_STATUS_WORDS];
    return hd_run_bare(device, &launch, status, error) && hd_ended_well(status, error);
}

static bool wipe_constant_bank(struct hd_device *device, struct hd_error *error) {
    static const uint32_t zeros[HD_BANK_WORDS + HD_MAX_GROUPS * HD_BANK_GROUP_WORDS];
    for (size_t i = 0; i < HD_BANK_WORDS; i++)
        hd_set_word(&device->constant_bank, i, 0);
    return hd_link_write(device->link, HD_CONTROL_BANK, zeros,
                         HD_BANK_WORDS + device->config.groups * HD_BANK_GROUP_WORDS, error);
}

bool hd_wipe_board(struct hd_device *device, struct hd_error *error) {
    bool starts_clean = hd_link_memory(device->link) && !hd_setting_number(HD_SETTING_STRESS);
    if (!device->wiped && !starts_clean)
        return device->wiped = wipe_global_memory(device, error) &&
                               wipe_local_memory(device, error) &&
                               wipe_printf_ring(device, error) && wipe_registers(device, error) &&
                               wipe_constant_bank(device, error);
    return true;
}

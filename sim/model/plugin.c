/* model.so: the command processor, and the plug-in's entry points. */
#include <stdio.h>
#include <stdlib.h>

#include "hw/float_rules.h"
#include "hw/frame.h"
#include "hw/simulator.h"
#include "sim/byte_queue.h"
#include "sim/model/timing.h"

enum {
    MAX_REPLY_BYTES = HD_REPLY_HEADER_BYTES + 4 * (HD_LINK_MAX_WORDS + 1),
    /* Time passes while a request arrives, so a host that polls with reads sees progress. */
    CYCLES_PER_BYTE = 2,
};

struct request {
    uint8_t operation, with_owner, sequence, words;
    uint32_t address;
    uint8_t payload[4 * HD_LINK_MAX_WORDS];
};

struct device {
    struct hd_core *core;
    struct hd_failure failure;
    struct hd_byte_queue input;
    struct hd_frame_reader reader;
    struct request requests[2]; /* The second one is what ends a wait. */
    unsigned request_count;
    uint8_t expected_sequence;
    uint32_t owner;
    uint8_t reply[HD_ENCODED_BYTES(MAX_REPLY_BYTES)];
    size_t reply_size, reply_sent;
};

static bool parse_request(struct request *request, const uint8_t *bytes, size_t size) {
    if (size < HD_REQUEST_HEADER_BYTES)
        return false;
    request->operation = bytes[0] & ~HD_LINK_WITH_OWNER;
    request->with_owner = bytes[0] & HD_LINK_WITH_OWNER;
    request->sequence = bytes[1];
    request->words = bytes[2];
    request->address = hd_load_word(bytes + 3);
    size_t payload = request->operation == HD_LINK_WRITE ? request->words * 4U : 0;
    if (request->operation < HD_LINK_READ || request->operation > HD_LINK_CLAIM ||
        request->words < 1 || request->words > HD_LINK_MAX_WORDS ||
        size != HD_REQUEST_HEADER_BYTES + payload)
        return false;
    memcpy(request->payload, bytes + HD_REQUEST_HEADER_BYTES, payload);
    return true;
}

static bool take_request(struct device *device) {
    while (!hd_byte_queue_empty(&device->input)) {
        size_t size = hd_frame_read(&device->reader, hd_byte_queue_take(&device->input));
        if (size &&
            parse_request(&device->requests[device->request_count], device->reader.bytes, size)) {
            device->request_count++;
            hd_core_run(device->core, size * CYCLES_PER_BYTE, false);
            return true;
        }
    }
    return false;
}

static void answer_request(struct device *device) {
    const struct request *request = &device->requests[0];
    uint8_t reply[MAX_REPLY_BYTES] = {request->operation | request->with_owner, request->sequence};
    size_t size = HD_REPLY_HEADER_BYTES;
    if (request->operation == HD_LINK_CLAIM) {
        device->owner = request->address;
    } else if (request->operation != HD_LINK_WRITE) {
        for (uint32_t i = 0; i < request->words; i++, size += 4) {
            uint32_t word = hd_core_read(device->core, request->address + 4 * i);
            memcpy(reply + size, &word, sizeof word);
        }
    } else if (request->sequence == device->expected_sequence) {
        device->expected_sequence++;
        for (uint32_t i = 0; i < request->words; i++)
            hd_core_write(device->core, request->address + 4 * i,
                          hd_load_word(request->payload + 4 * i));
    }
    if (request->with_owner) {
        memcpy(reply + size, &device->owner, sizeof device->owner);
        size += sizeof device->owner;
    }
    reply[2] = device->expected_sequence;
    device->reply_size = hd_frame_encode(device->reply, reply, size);
    device->reply_sent = 0;
    if (--device->request_count)
        device->requests[0] = device->requests[1];
}

/* Runs until there is a reply or `cycles` have passed. */
static void advance(struct device *device, uint64_t cycles) {
    if (!device->request_count && !take_request(device)) {
        hd_core_run(device->core, cycles, false);
        return;
    }
    if (device->requests[0].operation == HD_LINK_WAIT && !take_request(device)) {
        hd_core_run(device->core, cycles, true);
        if (!hd_core_wants_attention(device->core))
            return;
    }
    answer_request(device);
}

static long device_receive(void *handle, uint8_t *bytes, size_t capacity, uint64_t cycles) {
    struct device *device = handle;
    if (device->reply_sent == device->reply_size) {
        fenv_t host = hd_float_enter();
        advance(device, cycles);
        fesetenv(&host);
    }
    if (hd_failed(&device->failure))
        return -1;
    size_t size = device->reply_size - device->reply_sent;
    size = size < capacity ? size : capacity;
    memcpy(bytes, device->reply + device->reply_sent, size);
    device->reply_sent += size;
    return (long)size;
}

static void *device_open(const char *config_path, struct hd_simulator_options options, char *error,
                         size_t error_size) {
    struct hd_config config;
    if (!hd_config_read(&config, config_path, error, error_size))
        return NULL;
    struct device *device = calloc(1, sizeof *device);
    if (device && (device->core = hd_core_create(&config, &device->failure)) &&
        (!options.estimates || (device->core->timing = hd_timing_create(&config))))
        return device;
    snprintf(error, error_size, "the host has no memory for a device of %u bytes",
             config.memory_bytes);
    hd_core_destroy(device ? device->core : NULL);
    free(device);
    return NULL;
}

static void device_close(void *handle) {
    struct device *device = handle;
    hd_core_destroy(device->core);
    hd_byte_queue_free(&device->input);
    free(device);
}

static int device_send(void *handle, const uint8_t *bytes, size_t size) {
    return hd_byte_queue_push(&((struct device *)handle)->input, bytes, size);
}

static uint8_t *device_memory(void *handle) {
    return ((struct device *)handle)->core->memory;
}

static const char *device_failure(void *handle) {
    return ((struct device *)handle)->failure.text;
}

static bool device_prepare(void *handle, const struct hd_inspection *inspection) {
    return hd_core_prepare(((struct device *)handle)->core, inspection);
}

static bool device_race(void *handle, struct hd_race *race) {
    return hd_races_first(((struct device *)handle)->core->races, race);
}

static size_t device_warps(void *handle, struct hd_warp_place *places) {
    return hd_core_places(((struct device *)handle)->core, places);
}

static void device_observe(void *handle, struct hd_observer observer) {
    ((struct device *)handle)->core->observer = observer;
}

static bool device_view(void *handle, unsigned warp, struct hd_warp_view *view) {
    hd_core_view(((struct device *)handle)->core, warp, view);
    return true;
}

static bool device_peek(void *handle, uint32_t item, uint32_t address, uint8_t *byte) {
    return hd_core_peek(((struct device *)handle)->core, item, address, byte);
}

static void device_last_addresses(void *handle, uint32_t addresses[HD_MAX_LANES]) {
    const struct hd_accesses *last = &((struct device *)handle)->core->accesses;
    memcpy(addresses, last->address, sizeof last->address);
}

static const struct hd_inspector inspector = {.prepare = device_prepare,
                                              .race = device_race,
                                              .warps = device_warps,
                                              .observe = device_observe,
                                              .view = device_view,
                                              .peek = device_peek,
                                              .last_addresses = device_last_addresses};

const struct hd_simulator heddle_simulator = {
    .version = HD_SIMULATOR_VERSION,
    .open = device_open,
    .close = device_close,
    .send = device_send,
    .receive = device_receive,
    .memory = device_memory,
    .failure = device_failure,
    .inspector = &inspector,
};

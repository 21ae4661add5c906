/* The host's end of the link, against a device that the input scripts. Mutation would never find a
 * CRC, so the script can also ask for an intact frame, or for the right reply. */
#include "host/backend/link/link.h"

#include "host/base/numbers.h"
#include "hw/frame.h"
#include "tests/deep/fuzz/fuzz.h"

#include <stdlib.h>
#include <string.h>

enum action { ANSWER, ALTER, DROP, FRAME, RAW, ACTIONS };
enum { MAX_REPLY = HD_REPLY_HEADER_BYTES + 4 * HD_LINK_MAX_WORDS, REQUESTS = 256 };

static struct device {
    struct hd_transport transport;
    const uint8_t *script;
    size_t left;
    struct hd_frame_reader reader;
    uint8_t requests[REQUESTS][3], oldest, newest, expected;
} device;

static uint8_t next_byte(void) {
    return device.left ? (device.left--, *device.script++) : 0;
}

static size_t next_bytes(uint8_t *bytes) {
    size_t count = next_byte();
    for (size_t i = 0; i < count; i++)
        bytes[i] = next_byte();
    return count;
}

static bool take_requests(struct hd_transport *unused, const uint8_t *bytes, size_t size,
                          struct hd_error *error) {
    (void)unused, (void)error;
    for (size_t i = 0; i < size; i++)
        if (hd_frame_read(&device.reader, bytes[i]))
            memcpy(device.requests[device.newest++], device.reader.bytes, 3);
    return true;
}

static size_t answer(uint8_t *reply) {
    if (device.oldest == device.newest)
        return 0;
    const uint8_t *request = device.requests[device.oldest++];
    device.expected += request[0] == HD_LINK_WRITE && request[1] == device.expected;
    reply[0] = request[0], reply[1] = request[1], reply[2] = device.expected;
    return HD_REPLY_HEADER_BYTES + (request[0] == HD_LINK_WRITE ? 0 : 4 * request[2]);
}

static void survives_framing(const uint8_t *encoded, size_t length, const uint8_t *bytes,
                             size_t size) {
    struct hd_frame_reader reader = {0};
    for (size_t i = 0; i < length; i++)
        ENSURE(hd_frame_read(&reader, encoded[i]) == (i + 1 == length ? size : 0));
    ENSURE(memcmp(reader.bytes, bytes, size) == 0);
}

static bool reply(struct hd_transport *unused, uint8_t *bytes, size_t capacity, size_t *size,
                  struct hd_error *error) {
    (void)unused, (void)error;
    ENSURE(capacity >= HD_ENCODED_BYTES(MAX_REPLY));
    *size = 0;
    if (!device.left)
        return true;
    uint8_t frame[MAX_REPLY] = {0};
    enum action action = next_byte() % ACTIONS;
    if (action == RAW) {
        *size = next_bytes(bytes);
        return true;
    }
    size_t length = action == FRAME ? next_bytes(frame) : answer(frame);
    if (action == ALTER) {
        uint8_t place = next_byte() % HD_REPLY_HEADER_BYTES;
        frame[place] ^= next_byte();
    }
    if (action != DROP && length) {
        *size = hd_frame_encode(bytes, frame, length);
        survives_framing(bytes, *size, frame, length);
    }
    return true;
}

static bool set_baud(struct hd_transport *unused, uint32_t baud, struct hd_error *error) {
    (void)unused, (void)baud, (void)error;
    device.reader = (struct hd_frame_reader){0};
    return true;
}

static void close_nothing(struct hd_transport *unused) {
    (void)unused;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    device = (struct device){
        .transport = {.send = take_requests, .receive = reply, .close = close_nothing},
        .script = data,
        .left = size};
    device.transport.set_baud = next_byte() % 2 ? set_baud : NULL;
    struct hd_error error = {0};
    struct hd_link *link = hd_link_open(&device.transport, NULL, &error);
    bool fine = link != NULL;
    while (fine && device.left) {
        uint8_t call = next_byte() % 3, address = next_byte();
        size_t count = 1 + 3 * (size_t)next_byte();
        uint8_t *bytes = calloc(count, 1);
        size_t words = hd_min(count / 4, HD_LINK_MAX_WORDS);
        fine = call == 0   ? hd_link_load(link, address, bytes, count, &error)
               : call == 1 ? hd_link_store(link, address, bytes, count, &error)
                           : hd_link_wait(link, HD_CONTROL_STATUS, bytes, words, &error);
        free(bytes);
    }
    ENSURE(fine || *error.text);
    if (link)
        hd_link_close(link);
    return 0;
}

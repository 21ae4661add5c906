#include "host/link/frame.h"

#include <string.h>
#include <zlib.h>

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "words travel as they lie in memory");

static uint32_t checksum(const uint8_t *bytes, size_t size) {
    return (uint32_t)crc32_z(0, bytes, size);
}

static uint8_t *escape(uint8_t *out, const uint8_t *bytes, size_t size) {
    for (size_t i = 0; i < size; i++) {
        bool special = bytes[i] == HD_LINK_FLAG || bytes[i] == HD_LINK_ESCAPE;
        if (special)
            *out++ = HD_LINK_ESCAPE;
        *out++ = special ? bytes[i] ^ HD_LINK_ESCAPE_XOR : bytes[i];
    }
    return out;
}

size_t hd_frame_encode(const uint8_t *bytes, size_t size, uint8_t encoded[HD_FRAME_MAX_ENCODED]) {
    uint32_t crc = checksum(bytes, size);
    uint8_t *end = escape(escape(encoded, bytes, size), (const uint8_t *)&crc, sizeof crc);
    *end++ = HD_LINK_FLAG;
    return (size_t)(end - encoded);
}

static enum hd_frame_state end_frame(struct hd_frame_decoder *decoder) {
    size_t received = decoder->received;
    decoder->received = 0;
    decoder->escaped = false;
    if (received == 0)
        return HD_FRAME_INCOMPLETE;
    if (received <= HD_FRAME_CHECKSUM || received > sizeof decoder->bytes)
        return HD_FRAME_DAMAGED;
    decoder->size = received - HD_FRAME_CHECKSUM;
    uint32_t crc;
    memcpy(&crc, decoder->bytes + decoder->size, sizeof crc);
    return crc == checksum(decoder->bytes, decoder->size) ? HD_FRAME_INTACT : HD_FRAME_DAMAGED;
}

enum hd_frame_state hd_frame_decode(struct hd_frame_decoder *decoder, uint8_t byte) {
    if (byte == HD_LINK_FLAG)
        return end_frame(decoder);
    if (byte != HD_LINK_ESCAPE) {
        if (decoder->received < sizeof decoder->bytes)
            decoder->bytes[decoder->received] = decoder->escaped ? byte ^ HD_LINK_ESCAPE_XOR : byte;
        decoder->received++;
    }
    decoder->escaped = byte == HD_LINK_ESCAPE;
    return HD_FRAME_INCOMPLETE;
}

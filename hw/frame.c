#include "hw/frame.h"

#include <zlib.h>

/* The CRC of any bytes followed by their own CRC. */
#define CRC_RESIDUE 0x2144df1cU

size_t hd_frame_read(struct hd_frame_reader *reader, uint8_t byte) {
    if (byte == HD_LINK_FLAG) {
        size_t size = reader->size;
        bool intact = !reader->overflowed && size > HD_CRC_BYTES &&
                      crc32_z(0, reader->bytes, size) == CRC_RESIDUE;
        reader->size = 0;
        reader->escaped = reader->overflowed = false;
        return intact ? size - HD_CRC_BYTES : 0;
    }
    if (byte != HD_LINK_ESCAPE) {
        if (reader->size == sizeof reader->bytes)
            reader->overflowed = true;
        else
            reader->bytes[reader->size++] = reader->escaped ? byte ^ HD_LINK_ESCAPE_XOR : byte;
    }
    reader->escaped = byte == HD_LINK_ESCAPE;
    return 0;
}

size_t hd_frame_encode(uint8_t *encoded, const uint8_t *bytes, size_t size) {
    uLong crc = crc32_z(0, bytes, size);
    size_t length = 0;
    for (size_t i = 0; i < size + HD_CRC_BYTES; i++) {
        uint8_t byte = i < size ? bytes[i] : (uint8_t)(crc >> 8 * (i - size));
        if (byte == HD_LINK_FLAG || byte == HD_LINK_ESCAPE) {
            encoded[length++] = HD_LINK_ESCAPE;
            byte ^= HD_LINK_ESCAPE_XOR;
        }
        encoded[length++] = byte;
    }
    encoded[length++] = HD_LINK_FLAG;
    return length;
}

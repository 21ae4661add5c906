/* The framing of docs/reference/link.md, for both ends: escapes, CRC and flag. Link with -lz. */
#ifndef HEDDLE_FRAME_H
#define HEDDLE_FRAME_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "heddle_hw.h"

enum { HD_CRC_BYTES = 4, HD_REQUEST_HEADER_BYTES = 7, HD_REPLY_HEADER_BYTES = 3 };

#define HD_ENCODED_BYTES(size) (2 * ((size) + HD_CRC_BYTES) + 1)

struct hd_frame_reader {
    uint8_t bytes[HD_LINK_BUFFER_BYTES];
    size_t size;
    bool escaped, overflowed;
};

/* Takes one byte of the stream. When that ends an intact frame, returns its size without the CRC;
 * `reader->bytes` then holds it until the next call. Otherwise returns 0. */
size_t hd_frame_read(struct hd_frame_reader *reader, uint8_t byte);

/* Writes at most HD_ENCODED_BYTES(size) bytes and returns their number. */
size_t hd_frame_encode(uint8_t *encoded, const uint8_t *bytes, size_t size);

#endif

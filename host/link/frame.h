/* The framing of docs/link.md: checksum, escapes and flag. */
#ifndef HEDDLE_LINK_FRAME_H
#define HEDDLE_LINK_FRAME_H

#include "heddle_hw.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum {
    HD_FRAME_REQUEST_HEADER = 7,
    HD_FRAME_REPLY_HEADER = 3,
    HD_FRAME_CHECKSUM = 4,
    HD_FRAME_MAX = HD_FRAME_REQUEST_HEADER + 4 * HD_LINK_MAX_WORDS + HD_FRAME_CHECKSUM,
    HD_FRAME_MAX_ENCODED = 2 * HD_FRAME_MAX + 1,
};

/* Returns the number of bytes in `encoded`. */
size_t hd_frame_encode(const uint8_t *bytes, size_t size, uint8_t encoded[HD_FRAME_MAX_ENCODED]);

enum hd_frame_state { HD_FRAME_INCOMPLETE, HD_FRAME_INTACT, HD_FRAME_DAMAGED };

/* Starts zeroed. After HD_FRAME_INTACT, `bytes` and `size` hold the frame until the next byte. */
struct hd_frame_decoder {
    uint8_t bytes[HD_FRAME_MAX];
    size_t size;
    size_t received;
    bool escaped;
};

enum hd_frame_state hd_frame_decode(struct hd_frame_decoder *decoder, uint8_t byte);

#endif

#include "sim/board/wire.h"

enum { PREAMBLE_BYTES = 8, GAP_BYTES = 12, MIN_FRAME_BYTES = 64 };

static int preamble_byte(size_t index) {
    return index + 1 < PREAMBLE_BYTES ? 0x55 : 0xd5;
}

int hd_wire_give(struct hd_wire *wire) {
    size_t end = PREAMBLE_BYTES + wire->in.size;
    if (!wire->in.size || wire->given == end + GAP_BYTES) {
        wire->given = wire->in.size = 0;
        if (!wire->cable->give(wire->cable, &wire->in))
            return HD_NO_BYTE;
    }
    size_t index = wire->given++;
    if (index < PREAMBLE_BYTES)
        return preamble_byte(index);
    return index < end ? wire->in.bytes[index - PREAMBLE_BYTES] : HD_NO_BYTE;
}

void hd_wire_take(struct hd_wire *wire, int byte) {
    if (byte == HD_NO_BYTE) {
        if (wire->sent && wire->out.size < MIN_FRAME_BYTES)
            hd_fail(wire->failure, "the board sent an Ethernet frame that is too short");
        else if (wire->sent)
            wire->cable->take(wire->cable, &wire->out);
        wire->silence = wire->sent ? 1 : wire->silence + 1;
        wire->sent = wire->out.size = 0;
    } else if (wire->sent++ < PREAMBLE_BYTES) {
        if (byte != preamble_byte(wire->sent - 1) || wire->silence < GAP_BYTES)
            hd_fail(wire->failure, "the board's Ethernet frame lacks its pause or its preamble");
    } else if (wire->out.size == sizeof wire->out.bytes) {
        hd_fail(wire->failure, "the board sent an Ethernet frame that is too long");
    } else {
        wire->out.bytes[wire->out.size++] = (uint8_t)byte;
    }
}

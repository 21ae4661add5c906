/* What every Ethernet PHY has in common: a cable's frames as bytes in time, with their preamble and
 * the pause between them. Call each function once for the time of a byte. */
#ifndef HEDDLE_SIM_BOARD_WIRE_H
#define HEDDLE_SIM_BOARD_WIRE_H

#include "sim/board/pins.h"
#include "sim/failure.h"

enum { HD_NO_BYTE = -1 };

struct hd_wire {
    struct hd_cable *cable;
    struct hd_failure *failure;
    struct hd_ethernet_frame in, out;
    size_t given, sent, silence; /* Bytes, with those of the preamble */
};

/* The next byte for the board, or HD_NO_BYTE. */
int hd_wire_give(struct hd_wire *wire);

/* Fails the simulation if the board breaks a rule of IEEE 802.3. */
void hd_wire_take(struct hd_wire *wire, int byte);

#endif

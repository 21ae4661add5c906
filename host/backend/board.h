/* What the backends usb and serial share. Each error names one of absent, forbidden, busy, blank or
 * wrong bitstream where it can, and gives the cure on further lines.
 *
 * Both functions take the transport over; NULL is one that did not open, and has set the error.
 * `board` is the name for `make flash BOARD=`, or NULL. */
#ifndef HEDDLE_BACKEND_BOARD_H
#define HEDDLE_BACKEND_BOARD_H

#include "host/backend/backend.h"

/* Learns the configuration and the links of the board and lets go of it again, so that a program
 * that only lists devices keeps nobody out. */
bool hd_identify_board(struct hd_transport *transport, const char *board, struct hd_found *found,
                       struct hd_error *error);

/* Takes an identified board, stops any kernel that a dead program left running, and moves to
 * Ethernet if the board answers there. */
struct hd_link *hd_take_board(struct hd_transport *transport, const char *board,
                              const struct hd_config *expected, struct hd_error *error);

#endif

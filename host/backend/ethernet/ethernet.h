/* Ethernet as the fast path of a board's link. docs/reference/datagrams.md has the protocol.
 *
 * These fail only if the serial line does. Whatever is wrong with the network leaves the link as it
 * was, and shows in hd_link_health. */
#ifndef HEDDLE_BACKEND_ETHERNET_ETHERNET_H
#define HEDDLE_BACKEND_ETHERNET_ETHERNET_H

#include "host/backend/link/link.h"

/* The rate at which hd_pair would look for the board, or 0. It changes nothing there. */
bool hd_expect_ethernet(struct hd_link *link, uint32_t *megabits, struct hd_error *error);

/* Makes the board forget an earlier program's key. */
bool hd_unpair(struct hd_link *link, struct hd_error *error);

/* Gives the board an address and a fresh key, and looks for it on the host's networks. */
bool hd_pair(struct hd_link *link, struct hd_error *error);

#endif

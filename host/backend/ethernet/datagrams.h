/* Requests and replies as UDP datagrams, to a board that has been paired. */
#ifndef HEDDLE_BACKEND_ETHERNET_DATAGRAMS_H
#define HEDDLE_BACKEND_ETHERNET_DATAGRAMS_H

#include "heddle_hw.h"
#include "host/backend/link/link.h"

#include <netinet/in.h>
#include <sys/types.h>

enum { HD_KEY_BYTES = 8, HD_DATAGRAM_HEADER_BYTES = 4 * HD_DATAGRAM_HEADER_WORDS };

struct hd_datagram {
    uint32_t header[HD_DATAGRAM_HEADER_WORDS];
    uint32_t words[HD_DATAGRAM_MAX_WORDS];
};

/* What the host has told the board, and where it is. */
struct hd_pairing {
    uint32_t words[HD_PAIRING_WORDS];
    struct sockaddr_in6 board;
};

/* Sets a request's header but for its label and sequence number, and returns the request's size. */
size_t hd_address_datagram(struct hd_datagram *request, const struct hd_pairing *pairing,
                           uint32_t operation, uint32_t address, size_t count);

/* Whether `size` bytes are a whole reply with the pairing's token. */
bool hd_is_reply(const struct hd_datagram *reply, ssize_t size, const struct hd_pairing *pairing);

/* Makes datagrams the link's fast path, with at most `window` in flight. Takes the socket over,
 * which is connected to the board. */
bool hd_use_datagrams(struct hd_link *link, int socket, const struct hd_pairing *pairing,
                      size_t window, struct hd_error *error);

#endif

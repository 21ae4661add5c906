/* How fast a board moves bytes, for estimates of time. */
#ifndef HEDDLE_RATES_H
#define HEDDLE_RATES_H

#include "hw/config.h"
#include "hw/frame.h"

enum {
    HD_UART_BITS_PER_BYTE = 10, /* With the start and stop bits */
    HD_SDRAM_BYTES_PER_CYCLE = 2,
    HD_ON_CHIP_BYTES_PER_CYCLE = 4,
};

/* In a cycle of the core. */
static inline uint32_t hd_memory_bytes_per_cycle(const struct hd_config *config) {
    return config->cache_bytes ? HD_SDRAM_BYTES_PER_CYCLE * hd_sdram_mhz(config) / config->clock_mhz
                               : HD_ON_CHIP_BYTES_PER_CYCLE;
}

/* The nanoseconds that bytes take on the serial line. */
static inline uint64_t hd_line_ns(uint64_t bytes) {
    return bytes * HD_UART_BITS_PER_BYTE * 1000000 / (HD_UART_FAST / 1000);
}

/* The same for the payload of a read or write: in frames with a header, a CRC and a flag, and with
 * 2 of the 256 values of a byte escaped. One reply does not overlap with the requests. */
static inline uint64_t hd_payload_ns(uint64_t bytes) {
    const uint64_t most = 4 * HD_LINK_MAX_WORDS, trailer = HD_CRC_BYTES + 1;
    uint64_t frames = bytes ? (bytes + most - 1) / most : 1;
    return hd_line_ns(bytes + bytes / 128 + frames * (HD_REQUEST_HEADER_BYTES + trailer) +
                      HD_REPLY_HEADER_BYTES + trailer);
}

/* The same over Ethernet. A datagram takes the wire for its preamble, the headers of MAC, IPv6, UDP
 * and Heddle, its CRC and a gap. */
static inline uint64_t hd_datagrams_ns(uint64_t bytes, uint32_t megabits) {
    const uint64_t most = 4 * HD_DATAGRAM_MAX_WORDS;
    const uint64_t overhead = 8 + 14 + 40 + 8 + 4 * HD_DATAGRAM_HEADER_WORDS + 4 + 12;
    uint64_t requests = bytes ? (bytes + most - 1) / most : 1;
    return (bytes + (requests + 1) * overhead) * 8 * 1000 / megabits;
}

#endif

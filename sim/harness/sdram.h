/* A 16-bit SDR SDRAM with 4 banks and 512 columns, which fails the simulation when the controller
 * breaks a rule. Its timings are the worst of the chips that ULX3S boards carry. */
#ifndef HEDDLE_SIM_HARNESS_SDRAM_H
#define HEDDLE_SIM_HARNESS_SDRAM_H

#include <stdint.h>

#include "hw/config.h"
#include "sim/failure.h"

/* {ras_n, cas_n, we_n} */
enum hd_sdram_command {
    HD_SDRAM_MODE,
    HD_SDRAM_REFRESH,
    HD_SDRAM_PRECHARGE,
    HD_SDRAM_ACTIVATE,
    HD_SDRAM_WRITE,
    HD_SDRAM_READ,
    HD_SDRAM_STOP,
    HD_SDRAM_NOP,
};

enum {
    HD_SDRAM_BANKS = 4,
    HD_SDRAM_A10 = 1 << 10, /* Precharge all banks, or precharge after a read or write. */
    HD_SDRAM_PIPELINE = 8,
};

struct hd_sdram_pins {
    uint8_t command, bank;
    uint32_t address;
    uint16_t data;
    bool drive;
    uint8_t mask; /* DQM, with a bit for each byte */
};

/* Times are the numbers of clock edges. */
struct hd_sdram_bank {
    bool open;
    uint32_t row;
    int64_t activated, precharged, written;
};

struct hd_sdram {
    uint8_t *memory;
    uint32_t memory_bytes, clock_mhz;
    struct hd_failure *failure;
    int64_t now, refreshed, mode_set;
    struct hd_sdram_bank banks[HD_SDRAM_BANKS];

    bool precharged_all;
    unsigned first_refreshes;
    unsigned cas_latency;     /* 0 until power-up is complete. */
    int64_t refresh_deadline; /* In sixteenths of a cycle. */

    struct {
        uint8_t command, bank; /* The read or write whose second half-word is due, or a NOP. */
        uint32_t place;
    } burst;
    struct {
        int64_t edge;
        uint16_t data;
    } output[HD_SDRAM_PIPELINE];

    uint64_t beats; /* Half-words moved. */
};

void hd_sdram_init(struct hd_sdram *sdram, uint8_t *memory, uint32_t memory_bytes,
                   uint32_t clock_mhz, struct hd_failure *failure);

/* Takes a rising edge. Returns what the data pins carry at the next one. */
uint16_t hd_sdram_edge(struct hd_sdram *sdram, struct hd_sdram_pins pins);

/* The same for sim/board/ulx3s/sdram_chip.sv. Bit 16 is set if the chip drives the data. */
unsigned hd_sdram_pins_edge(struct hd_sdram *sdram, unsigned command, unsigned bank,
                            unsigned address, unsigned data, bool driven, unsigned mask);

/* What a bus carries when nothing drives it. It keeps changing, so that nothing can rely on it. */
static inline uint32_t hd_garbage(uint64_t cycle) {
    return (uint32_t)(cycle * 0x9e3779b97f4a7c15U >> 32);
}

#endif

#include "sim/harness/sdram.h"

#include <inttypes.h>
#include <string.h>

/* Nanoseconds. */
enum { tRCD = 21, tRP = 21, tRAS = 44, tRC = 70, tRFC = 70, tWR = 20, tRRD = 15, tMRD = 14 };

enum {
    POWER_UP_NS = 100000,
    POWER_UP_REFRESHES = 2,
    MIN_MODE_CYCLES = 2,
    REFRESH_SIXTEENTHS_OF_US = 125, /* 8192 in 64 ms */
    POSTPONED_REFRESHES = 8,
    BURST_LENGTH = 2,
    READ_MASK_LATENCY = 2,
    BOTH_BYTES = 3,
    MODE_BURST_OF_2 = 1,
    MODE_CAS_SHIFT = 4,
    COLUMNS = 512,
    LONG_AGO = -1000000,
};

void hd_sdram_init(struct hd_sdram *sdram, uint8_t *memory, uint32_t memory_bytes,
                   uint32_t clock_mhz, struct hd_failure *failure) {
    *sdram = (struct hd_sdram){.memory = memory,
                               .memory_bytes = memory_bytes,
                               .clock_mhz = clock_mhz,
                               .failure = failure,
                               .refreshed = LONG_AGO,
                               .mode_set = LONG_AGO,
                               .refresh_deadline = INT64_MAX,
                               .burst.command = HD_SDRAM_NOP};
    for (int i = 0; i < HD_SDRAM_BANKS; i++)
        sdram->banks[i] = (struct hd_sdram_bank){false, 0, LONG_AGO, LONG_AGO, LONG_AGO};
    for (int i = 0; i < HD_SDRAM_PIPELINE; i++)
        sdram->output[i].edge = LONG_AGO;
}

static int64_t cycles_in(const struct hd_sdram *sdram, int64_t nanoseconds) {
    return (nanoseconds * sdram->clock_mhz + 999) / 1000;
}

static void require(struct hd_sdram *sdram, bool holds, const char *rule, const char *what) {
    if (!holds)
        hd_fail(sdram->failure, "SDRAM violation of %s at cycle %" PRId64 ": %s", rule, sdram->now,
                what);
}

static void require_gap(struct hd_sdram *sdram, const char *rule, int64_t needed, int64_t gap,
                        const char *between) {
    if (gap < needed)
        hd_fail(sdram->failure,
                "SDRAM violation of %s at cycle %" PRId64 ": %" PRId64
                " cycles from %s, but %" PRId64 " are needed at %u MHz",
                rule, sdram->now, gap, between, needed, sdram->clock_mhz);
}

#define REQUIRE_GAP(time, gap, between)                                                            \
    require_gap(sdram, #time, cycles_in(sdram, time), gap, between)

static void close_bank(struct hd_sdram *sdram, struct hd_sdram_bank *bank, int64_t when) {
    REQUIRE_GAP(tRAS, when - bank->activated, "activate to precharge");
    REQUIRE_GAP(tWR, when - bank->written, "write data to precharge");
    bank->open = false;
    bank->precharged = when;
}

static bool precharges(struct hd_sdram_pins pins, int bank) {
    return pins.command == HD_SDRAM_PRECHARGE && (pins.address & HD_SDRAM_A10 || pins.bank == bank);
}

static void precharge(struct hd_sdram *sdram, struct hd_sdram_pins pins) {
    /* Until the first precharge, any bank may be open. */
    for (int i = 0; i < HD_SDRAM_BANKS; i++)
        if (precharges(pins, i) && (sdram->banks[i].open || !sdram->precharged_all))
            close_bank(sdram, &sdram->banks[i], sdram->now);
    sdram->precharged_all |= (pins.address & HD_SDRAM_A10) != 0;
}

static void require_idle_banks(struct hd_sdram *sdram) {
    require(sdram, sdram->precharged_all, "power-up", "precharge all must come first");
    for (int i = 0; i < HD_SDRAM_BANKS; i++) {
        require(sdram, !sdram->banks[i].open, "bank state", "refresh or mode with a bank open");
        REQUIRE_GAP(tRP, sdram->now - sdram->banks[i].precharged, "precharge to refresh or mode");
    }
}

static int64_t refresh_interval(const struct hd_sdram *sdram) {
    return REFRESH_SIXTEENTHS_OF_US * (int64_t)sdram->clock_mhz;
}

static int64_t latest_refresh_deadline(const struct hd_sdram *sdram) {
    return sdram->now * 16 + (POSTPONED_REFRESHES + 1) * refresh_interval(sdram);
}

static void refresh(struct hd_sdram *sdram) {
    require_idle_banks(sdram);
    sdram->refreshed = sdram->now;
    if (!sdram->cas_latency) {
        sdram->first_refreshes++;
        return;
    }
    int64_t earned = sdram->refresh_deadline + refresh_interval(sdram);
    int64_t latest = latest_refresh_deadline(sdram);
    sdram->refresh_deadline = earned < latest ? earned : latest;
}

static void set_mode(struct hd_sdram *sdram, struct hd_sdram_pins pins) {
    unsigned latency = pins.address >> MODE_CAS_SHIFT;
    require_idle_banks(sdram);
    require(sdram, sdram->first_refreshes >= POWER_UP_REFRESHES, "power-up",
            "two refreshes must precede the mode");
    require(sdram,
            !pins.bank && pins.address % (1 << MODE_CAS_SHIFT) == MODE_BURST_OF_2 &&
                (latency == 2 || latency == 3),
            "mode", "the model has sequential bursts of 2 and a CAS latency of 2 or 3");
    if (!sdram->cas_latency)
        sdram->refresh_deadline = latest_refresh_deadline(sdram);
    sdram->cas_latency = latency;
    sdram->mode_set = sdram->now;
}

static void activate(struct hd_sdram *sdram, struct hd_sdram_pins pins) {
    struct hd_sdram_bank *bank = &sdram->banks[pins.bank];
    require(sdram, sdram->cas_latency, "power-up", "activate before the mode is set");
    require(sdram, !bank->open, "bank state", "activate of an open bank");
    REQUIRE_GAP(tRP, sdram->now - bank->precharged, "precharge to activate");
    REQUIRE_GAP(tRC, sdram->now - bank->activated, "activate to activate in one bank");
    for (int i = 0; i < HD_SDRAM_BANKS; i++)
        REQUIRE_GAP(tRRD, sdram->now - sdram->banks[i].activated, "activate to activate");
    bank->open = true;
    bank->row = pins.address;
    bank->activated = sdram->now;
}

/* Moves one half-word of the burst. */
static void beat(struct hd_sdram *sdram, struct hd_sdram_pins pins) {
    uint8_t *cell = sdram->memory + sdram->burst.place;
    if (sdram->burst.command == HD_SDRAM_WRITE) {
        require(sdram, pins.drive, "data bus", "write data is not driven");
        for (int i = 0; i < 2; i++)
            if (!(pins.mask >> i & 1))
                cell[i] = (uint8_t)(pins.data >> 8 * i);
        sdram->banks[sdram->burst.bank].written = sdram->now;
    } else {
        int64_t edge = sdram->now + sdram->cas_latency;
        sdram->output[edge % HD_SDRAM_PIPELINE].edge = edge;
        memcpy(&sdram->output[edge % HD_SDRAM_PIPELINE].data, cell, sizeof pins.data);
    }
    sdram->burst.place ^= sizeof pins.data;
    sdram->beats++;
}

static void start_burst(struct hd_sdram *sdram, struct hd_sdram_pins pins) {
    struct hd_sdram_bank *bank = &sdram->banks[pins.bank];
    require(sdram, bank->open, "bank state", "read or write of a closed bank");
    REQUIRE_GAP(tRCD, sdram->now - bank->activated, "activate to read or write");
    /* The host reads these bytes too, so they lie as the controller's addresses do. */
    uint32_t unskewed = (pins.bank - bank->row - (bank->row >> 2)) & (HD_SDRAM_BANKS - 1);
    uint32_t half_word = (bank->row * HD_SDRAM_BANKS + unskewed) * COLUMNS + pins.address % COLUMNS;
    sdram->burst.command = pins.command;
    sdram->burst.bank = pins.bank;
    sdram->burst.place = half_word * 2 & (sdram->memory_bytes - 1);
    beat(sdram, pins);
    if (pins.address & HD_SDRAM_A10) {
        int64_t recovery = pins.command == HD_SDRAM_WRITE ? cycles_in(sdram, tWR) - 1 : 0;
        close_bank(sdram, bank, sdram->now + BURST_LENGTH + recovery);
    }
}

static void execute(struct hd_sdram *sdram, struct hd_sdram_pins pins) {
    int64_t mode_cycles = cycles_in(sdram, tMRD);
    require_gap(sdram, "power-up", cycles_in(sdram, POWER_UP_NS), sdram->now,
                "reset to the first command");
    require_gap(sdram, "tMRD", mode_cycles > MIN_MODE_CYCLES ? mode_cycles : MIN_MODE_CYCLES,
                sdram->now - sdram->mode_set, "mode to the next command");
    REQUIRE_GAP(tRFC, sdram->now - sdram->refreshed, "refresh to the next command");
    switch (pins.command) {
    case HD_SDRAM_MODE:
        set_mode(sdram, pins);
        break;
    case HD_SDRAM_REFRESH:
        refresh(sdram);
        break;
    case HD_SDRAM_PRECHARGE:
        precharge(sdram, pins);
        break;
    case HD_SDRAM_ACTIVATE:
        activate(sdram, pins);
        break;
    case HD_SDRAM_READ:
    case HD_SDRAM_WRITE:
        start_burst(sdram, pins);
        break;
    }
}

static void finish_burst(struct hd_sdram *sdram, struct hd_sdram_pins pins) {
    bool cut_short = pins.command == HD_SDRAM_READ || pins.command == HD_SDRAM_WRITE ||
                     pins.command == HD_SDRAM_STOP || precharges(pins, sdram->burst.bank);
    if (!cut_short)
        beat(sdram, pins);
    sdram->burst.command = HD_SDRAM_NOP;
}

static bool chip_drives(const struct hd_sdram *sdram, int64_t edge) {
    return edge >= 0 && sdram->output[edge % HD_SDRAM_PIPELINE].edge == edge;
}

/* A chip may go without refreshes while DQM is high, as at power-up. It must then be started anew.
 */
static void forget(struct hd_sdram *sdram) {
    memset(sdram->memory, (uint8_t)hd_garbage(sdram->now), sdram->memory_bytes);
    sdram->precharged_all = false;
    sdram->first_refreshes = sdram->cas_latency = 0;
    sdram->refresh_deadline = INT64_MAX;
}

uint16_t hd_sdram_edge(struct hd_sdram *sdram, struct hd_sdram_pins pins) {
    if (sdram->now * 16 > sdram->refresh_deadline && pins.mask == BOTH_BYTES && !pins.drive)
        forget(sdram);
    require(sdram, sdram->now * 16 <= sdram->refresh_deadline, "refresh interval",
            "more than 8 refreshes are overdue, at one every 7.8125 us");
    if (sdram->burst.command != HD_SDRAM_NOP)
        finish_burst(sdram, pins);
    if (pins.command != HD_SDRAM_NOP)
        execute(sdram, pins);

    /* A driver lets go some time after its last edge, so the bus needs an idle cycle to turn. */
    if (pins.drive)
        for (int64_t edge = sdram->now - 1; edge <= sdram->now + 1; edge++)
            require(sdram, !chip_drives(sdram, edge), "bus contention",
                    "the controller drives the data pins within one cycle of read data");

    require(sdram, !pins.mask || !chip_drives(sdram, sdram->now + READ_MASK_LATENCY), "DQM",
            "it masks read data");

    int64_t next = ++sdram->now;
    return chip_drives(sdram, next) ? sdram->output[next % HD_SDRAM_PIPELINE].data
                                    : (uint16_t)hd_garbage(next);
}

unsigned hd_sdram_pins_edge(struct hd_sdram *sdram, unsigned command, unsigned bank,
                            unsigned address, unsigned data, bool driven, unsigned mask) {
    unsigned next =
        hd_sdram_edge(sdram, (struct hd_sdram_pins){command, bank, address, data, driven, mask});
    return next | (unsigned)chip_drives(sdram, sdram->now) << 16;
}

// Clocks the Verilated soft CPU against the memory of its board.
#include <cstring>

#include "Vpeer.h"

extern "C" {
#include "sim/harness/clocks.h"
#include "sim/harness/sdram.h"
#include "tests/bench/peer/peer.h"
peer_function peer_run;
}

namespace {

constexpr uint64_t CYCLE_LIMIT = 200000000;
constexpr int RESET_CYCLES = 16, DRAIN_CYCLES = 100;
hd_failure failure;

#ifdef SDRAM_MHZ
struct Memory {
    Memory(uint8_t *bytes, uint32_t size) {
        hd_sdram_init(&chip, bytes, size, SDRAM_MHZ, &failure);
    }

    uint32_t edge(const Vpeer &peer) {
        if (peer.rst_i)
            return 0;
        return hd_sdram_edge(&chip, {static_cast<uint8_t>(peer.command_o >> 15),
                                     static_cast<uint8_t>(peer.command_o >> 13 & 3),
                                     static_cast<uint16_t>(peer.command_o & 0x1fff), peer.data_o,
                                     peer.drive_o != 0, 0});
    }

    static void clock(Vpeer &peer, bool level) {
        peer.sdram_clk_i = level;
    }

    static constexpr bool IS_FAST = FAST_SDRAM;
    hd_sdram chip = {};
};
#else
struct Memory {
    Memory(uint8_t *bytes, uint32_t) : bytes(bytes) {}

    uint32_t edge(const Vpeer &peer) {
        uint8_t *place = bytes + 4 * peer.address_o;
        for (int n = 0; n < 4; n++)
            if (peer.write_o >> n & 1)
                place[n] = peer.data_o >> 8 * n;
        uint32_t word;
        std::memcpy(&word, place, sizeof word);
        return word;
    }

    static void clock(Vpeer & /*peer*/, bool /*level*/) {}

    static constexpr bool IS_FAST = false;
    uint8_t *bytes;
};
#endif

} // namespace

const char *peer_run(uint8_t *bytes, uint32_t size, uint64_t *cycles) {
    VerilatedContext context;
    context.threads(1);
    Vpeer peer(&context);
    failure = {};
    Memory memory(bytes, size);

    uint64_t signals[2] = {0, CYCLE_LIMIT};
    int seen = 0;
    for (uint64_t cycle = 0; cycle < signals[1] + DRAIN_CYCLES && !hd_failed(&failure); cycle++) {
        peer.rst_i = cycle < RESET_CYCLES;
        if (peer.signal_o && !peer.rst_i && seen < 2)
            signals[seen++] = cycle;
        for (unsigned step = 0; step < hd_clock_steps(Memory::IS_FAST); step++) {
            const hd_clock_levels levels = hd_clocks_at(Memory::IS_FAST, cycle, step);
            const uint32_t data = levels.sdram ? memory.edge(peer) : peer.data_i;
            peer.clk_i = levels.core;
            Memory::clock(peer, levels.sdram);
            peer.eval();
            peer.data_i = data;
        }
    }
    *cycles = signals[1] - signals[0];
    return hd_failed(&failure) ? failure.text : seen < 2 ? "the program did not end" : nullptr;
}

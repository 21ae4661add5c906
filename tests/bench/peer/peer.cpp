// Clocks the Verilated soft CPU against the memory of its board.
#include <cstring>

#include "Vpeer.h"

extern "C" {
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
        peer.clk_i = 0;
        peer.eval();
        if (peer.signal_o && !peer.rst_i && seen < 2)
            signals[seen++] = cycle;
        const uint32_t data = memory.edge(peer);
        peer.clk_i = 1;
        peer.eval();
        peer.data_i = data;
    }
    *cycles = signals[1] - signals[0];
    return hd_failed(&failure) ? failure.text : seen < 2 ? "the program did not end" : nullptr;
}

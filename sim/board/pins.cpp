// A board library: clocks the Verilated `board`, which holds a board's top level or its netlist.
#include <memory>
#include <new>
#include <utility>
#include <vector>

#include "Vboard.h"
#include "hw/config.h"
#include "identity.h"

extern "C" {
#include "sim/board/lan8720.h"
#include "sim/board/pins.h"
#include "sim/harness/clocks.h"
#include "sim/harness/sdram.h"
}

namespace {

const bool FAST_SDRAM = BUILT_IDENTITY[HD_IDENTITY_FAST_SDRAM] != 0;

struct Board {
    Board() : memory(HD_SDRAM_MAX_BYTES) {
        hd_config config = {};
        config.clock_mhz = BUILT_IDENTITY[HD_IDENTITY_CLOCK_MHZ];
        config.fast_sdram = FAST_SDRAM;
        hd_sdram_init(&sdram, memory.data(), HD_SDRAM_MAX_BYTES, hd_sdram_mhz(&config), &failure);
        context.threads(1);
        top = std::make_unique<Vboard>(&context);
    }

    std::vector<uint8_t> memory;
    hd_failure failure = {};
    hd_sdram sdram = {};
    hd_lan8720 phy = {};
    uint32_t phyPhase = 0;
    uint64_t cycle = 0;
    VerilatedContext context;
    std::unique_ptr<Vboard> top;
};

thread_local Board *selected;

Board &select(void *board) {
    selected = static_cast<Board *>(board);
    Verilated::threadContextp(&selected->context);
    return *selected;
}

void *openBoard() {
    try {
        return new Board;
    } catch (const std::bad_alloc &) {
        return nullptr;
    }
}

void closeBoard(void *board) {
    delete &select(board);
}

#ifdef HEDDLE_ETHERNET
#ifdef BYTE_WIDE_PHY
const uint32_t PHY_MHZ = 125;

// A byte is shown a cycle late, when it is known to be the last or not.
unsigned phyEdge(Board &self, unsigned pins) {
    hd_wire_take(&self.phy.wire, pins >> 8 ? static_cast<int>(pins & 0xff) : HD_NO_BYTE);
    const int byte = std::exchange(self.phy.rx_next_byte, hd_wire_give(&self.phy.wire));
    return byte == HD_NO_BYTE ? 0 : 1 << 9 | (self.phy.rx_next_byte == HD_NO_BYTE) << 8 | byte;
}
#else
const uint32_t PHY_MHZ = HD_RMII_MHZ;

unsigned phyEdge(Board &self, unsigned pins) {
    return hd_lan8720_edge(&self.phy, pins);
}
#endif

void attach(void *board, hd_cable *cable) {
    Board &self = select(board);
    hd_lan8720_power_up(&self.phy, cable, &self.failure);
}

// Gives the PHY's clock the edges that fall in one cycle of the core's. Its pins change with the
// falling edge, which the next evaluation sees.
void clockPhy(Board &self) {
    const uint32_t coreMhz = BUILT_IDENTITY[HD_IDENTITY_CLOCK_MHZ];
    Vboard &top = *self.top;
    for (self.phyPhase += self.phy.wire.cable ? PHY_MHZ : 0; self.phyPhase >= coreMhz;) {
        const unsigned pins = phyEdge(self, top.phy_o);
        top.phy_clk_i = 1;
        top.eval();
        top.phy_clk_i = 0;
        top.phy_i = pins;
        if ((self.phyPhase -= coreMhz) >= coreMhz)
            top.eval();
    }
}
#else
constexpr std::nullptr_t attach = nullptr;

void clockPhy(Board &) {}
#endif

bool cycle(void *board, bool level) {
    Vboard &top = *select(board).top;
    top.uart_rx_i = level;
    for (unsigned step = 0; step < hd_clock_steps(FAST_SDRAM); step++) {
        const hd_clock_levels levels = hd_clocks_at(FAST_SDRAM, selected->cycle, step);
        top.clk_i = levels.core;
        top.fast_clk_i = levels.sdram;
        top.eval();
    }
    clockPhy(*selected);
    selected->cycle++;
    return top.uart_tx_o;
}

const char *failureOf(void *board) {
    const hd_failure &failure = select(board).failure;
    return hd_failed(&failure) ? failure.text : nullptr;
}

unsigned ledsOf(void *board) {
    return select(board).top->leds_o;
}

} // namespace

extern "C" unsigned hd_chip_edge(unsigned command, unsigned bank, unsigned address, unsigned data,
                                 uint8_t driven, unsigned mask) {
    return hd_sdram_pins_edge(&selected->sdram, command, bank, address, data, driven, mask);
}

extern "C" const hd_pins heddle_pins = {
    BUILT_IDENTITY[HD_IDENTITY_CLOCK_MHZ], openBoard, closeBoard, cycle, failureOf, ledsOf, attach,
};

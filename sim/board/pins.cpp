// A board library: clocks the Verilated `board`, which holds a board's top level or its netlist.
#include <memory>
#include <new>
#include <vector>

#include "Vboard.h"
#include "hw/config.h"
#include "identity.h"

extern "C" {
#include "sim/board/lan8720.h"
#include "sim/board/pins.h"
#include "sim/board/rgmii.h"
#include "sim/harness/clocks.h"
#include "sim/harness/sdram.h"
}

namespace {

const bool FAST_SDRAM = BUILT_IDENTITY[HD_IDENTITY_FAST_SDRAM] != 0;
const uint32_t CORE_MHZ = BUILT_IDENTITY[HD_IDENTITY_CLOCK_MHZ];

struct Board {
    Board() : memory(HD_SDRAM_MAX_BYTES) {
        hd_config config = {};
        config.clock_mhz = CORE_MHZ;
        config.fast_sdram = FAST_SDRAM;
        hd_sdram_init(&sdram, memory.data(), HD_SDRAM_MAX_BYTES, hd_sdram_mhz(&config), &failure);
        context.threads(1);
        top = std::make_unique<Vboard>(&context);
    }

    std::vector<uint8_t> memory;
    hd_failure failure = {};
    hd_sdram sdram = {};
#ifdef LITEX_BOARD
    hd_rgmii phy = {};
#else
    hd_lan8720 phy = {};
#endif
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

#ifdef LITEX_BOARD
const uint32_t PHY_MHZ = HD_RGMII_MHZ;

void attach(void *board, hd_cable *cable) {
    Board &self = select(board);
    hd_rgmii_power_up(&self.phy, cable, &self.failure);
}

void cyclePhy(Board &self) {
    Vboard &top = *self.top;
    for (const bool level : {false, true}) {
        top.phy_i = hd_rgmii_half_cycle(&self.phy, level, top.phy_o);
        top.phy_clk_i = !level;
        top.eval();
    }
}

// The firmware starts the DRAM, as it would have long before a program opens a real board.
void boot(Board &self) {
    const uint32_t LIMIT_CYCLES = 20'000'000;
    Vboard &top = *self.top;
    top.uart_rx_i = 1;
    top.phy_i = HD_RGMII_MDIO;
    for (uint32_t edge = 0; !top.booted_o && edge < 2 * LIMIT_CYCLES; edge++) {
        top.clk_i = edge % 2;
        top.eval();
    }
    top.clk_i = 0;
    top.eval();
    if (!top.booted_o)
        hd_fail(&self.failure, "the board's firmware did not get its DRAM to work");
}
#else
void boot(Board &) {}

#ifdef HEDDLE_ETHERNET
const uint32_t PHY_MHZ = HD_RMII_MHZ;

void attach(void *board, hd_cable *cable) {
    Board &self = select(board);
    hd_lan8720_power_up(&self.phy, cable, &self.failure);
}

// The pins change with the falling edge, which the next evaluation sees.
void cyclePhy(Board &self) {
    Vboard &top = *self.top;
    const unsigned pins = hd_lan8720_edge(&self.phy, top.phy_o);
    top.phy_clk_i = 1;
    top.eval();
    top.phy_clk_i = 0;
    top.phy_i = pins;
    if (self.phyPhase >= CORE_MHZ)
        top.eval();
}
#else
const uint32_t PHY_MHZ = 0;
constexpr std::nullptr_t attach = nullptr;

void cyclePhy(Board &) {}
#endif
#endif

void *openBoard() {
    try {
        Board &self = select(new Board);
        boot(self);
        return &self;
    } catch (const std::bad_alloc &) {
        return nullptr;
    }
}

void closeBoard(void *board) {
    delete &select(board);
}

bool cycle(void *board, bool level) {
    Board &self = select(board);
    Vboard &top = *self.top;
    top.uart_rx_i = level;
    for (unsigned step = 0; step < hd_clock_steps(FAST_SDRAM); step++) {
        // A reset can end where the two clocks meet, or a cycle off. This is as on rtl: devices.
        const hd_clock_levels levels = hd_clocks_at(FAST_SDRAM, self.cycle + 1, step);
        top.clk_i = levels.core;
        top.fast_clk_i = levels.sdram;
        top.eval();
    }
    // The PHY's clock gets the cycles that fall in this one.
    for (self.phyPhase += self.phy.wire.cable ? PHY_MHZ : 0; self.phyPhase >= CORE_MHZ;) {
        self.phyPhase -= CORE_MHZ;
        cyclePhy(self);
    }
    self.cycle++;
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
    CORE_MHZ, openBoard, closeBoard, cycle, failureOf, ledsOf, attach,
};

// A board library: clocks the Verilated `board`, which holds a board's top level or its netlist.
#include <memory>
#include <new>
#include <vector>

#include "Vboard.h"
#include "hw/config.h"
#include "identity.h"

extern "C" {
#include "sim/board/pins.h"
#include "sim/harness/sdram.h"
}

namespace {

struct Board {
    Board() : memory(HD_SDRAM_MAX_BYTES) {
        hd_sdram_init(&sdram, memory.data(), HD_SDRAM_MAX_BYTES,
                      BUILT_IDENTITY[HD_IDENTITY_CLOCK_MHZ], &failure);
        context.threads(1);
        top = std::make_unique<Vboard>(&context);
    }

    std::vector<uint8_t> memory;
    hd_failure failure = {};
    hd_sdram sdram = {};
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

bool cycle(void *board, bool level) {
    Vboard &top = *select(board).top;
    top.uart_rx_i = level;
    top.clk_i = 1;
    top.eval();
    top.clk_i = 0;
    top.eval();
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
    hd_sdram &sdram = selected->sdram;
    const unsigned next =
        hd_sdram_edge(&sdram, {static_cast<uint8_t>(command), static_cast<uint8_t>(bank),
                               static_cast<uint16_t>(address), static_cast<uint16_t>(data),
                               driven != 0, static_cast<uint8_t>(mask)});
    const bool drives = sdram.output[sdram.now % HD_SDRAM_PIPELINE].edge == sdram.now;
    return next | (drives ? 1U << 16 : 0);
}

extern "C" const hd_pins heddle_pins = {
    BUILT_IDENTITY[HD_IDENTITY_CLOCK_MHZ], openBoard, closeBoard, cycle, failureOf, ledsOf,
};

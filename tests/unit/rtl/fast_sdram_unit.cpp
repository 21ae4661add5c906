#include "tests/unit/rtl/fast_sdram_unit.h"

#include <algorithm>
#include <memory>

#include "Vfast_sdram_top.h"
#include "sim/harness/clocks.h"

namespace {

VerilatedContext context;
std::unique_ptr<Vfast_sdram_top> top;
hd_sdram *sdram;
uint64_t cycle;

} // namespace

extern "C" unsigned hd_chip_edge(unsigned command, unsigned bank, unsigned address, unsigned data,
                                 uint8_t driven, unsigned mask) {
    return hd_sdram_pins_edge(sdram, command, bank, address, data, driven, mask);
}

void sdram_power_on(hd_sdram *chip, uint32_t valid_ps, uint32_t held_ps) {
    top.reset();
    context.threads(1);
    top = std::make_unique<Vfast_sdram_top>(&context);
    top->valid_ps_i = valid_ps;
    top->held_ps_i = held_ps;
    top->eval();
    sdram = chip;
    cycle = 0;
}

sdram_outputs sdram_step(const sdram_inputs *inputs) {
    top->rst_i = inputs->reset;
    top->restart_i = inputs->restart;
    top->valid_i = inputs->valid;
    top->write_i = inputs->write;
    top->line_i = inputs->line;
    top->bytes_i = inputs->bytes;
    std::copy_n(inputs->data, LINE_WORDS, top->data_i.data());
    sdram_outputs outputs = {top->ready_o != 0,    top->slow_o != 0, top->accepted_o != 0,
                             top->response_o != 0, top->delay_ps_o,  {}};
    std::copy_n(top->data_o.data(), LINE_WORDS, outputs.data);
    for (unsigned step = 0; step < hd_clock_steps(true); step++) {
        const hd_clock_levels levels = hd_clocks_at(true, cycle, step);
        top->clk_i = levels.core;
        top->fast_clk_i = levels.sdram;
        top->eval();
    }
    cycle++;
    return outputs;
}

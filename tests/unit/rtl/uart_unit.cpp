#include "tests/unit/rtl/uart_unit.h"

#include "Vuart_top.h"

uart_outputs uart_step(uart_inputs inputs) {
    static Vuart_top top;
    top.rst_i = inputs.reset;
    top.rx_i = inputs.rx;
    top.tx_valid_i = inputs.tx_valid;
    top.tx_data_i = inputs.tx_data;
    top.clk_i = 0;
    top.eval();
    const uart_outputs outputs = {top.tx_o != 0, top.tx_ready_o != 0, top.rx_valid_o != 0,
                                  top.rx_data_o};
    top.clk_i = 1;
    top.eval();
    return outputs;
}

// The boards' UART at a clock that is not a multiple of the baud rate.
module uart_top (
    input  logic       clk_i,
    input  logic       rst_i,
    input  logic       rx_i,
    output logic       tx_o,
    output logic       rx_valid_o,
    output logic [7:0] rx_data_o,
    input  logic       tx_valid_i,
    input  logic [7:0] tx_data_i,
    output logic       tx_ready_o
);
  uart #(.CLOCK_MHZ(25)) uart (.*);
endmodule

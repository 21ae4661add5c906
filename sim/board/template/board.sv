// The template's board around its FPGA.
module board (
    input  logic       clk_i,
    // verilator lint_off UNUSEDSIGNAL
    input  logic       fast_clk_i,
    // verilator lint_on UNUSEDSIGNAL
    input  logic       uart_rx_i,
    output logic       uart_tx_o,
    output logic [2:0] leds_o
);
  top fpga (
      .clock_i(clk_i),
      .uart_rx_i,
      .uart_tx_o,
      .heartbeat_led_o(leds_o[0]),
      .busy_led_o(leds_o[1]),
      .fault_led_o(leds_o[2])
  );
endmodule

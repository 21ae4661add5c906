// The iCEBreaker around its FPGA. Two of its LEDs light when their pin is low.
module board (
    input  logic       clk_i,
    // verilator lint_off UNUSEDSIGNAL
    input  logic       fast_clk_i,
    // verilator lint_on UNUSEDSIGNAL
    input  logic       uart_rx_i,
    output logic       uart_tx_o,
    output logic [2:0] leds_o
);
  logic green, busy, red;

  top fpga (
      .clock_12mhz_i(clk_i),
      .uart_rx_i,
      .uart_tx_o,
      .heartbeat_led_no(green),
      .busy_led_o(busy),
      .fault_led_no(red)
  );

  assign leds_o = {!red, busy, !green};
endmodule

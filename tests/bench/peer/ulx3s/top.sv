// The soft CPU with the ULX3S's clock and pads, only for its area and routed clock.
module top (
    input  logic        clock_25mhz_i,
    input  logic        uart_rx_i,
    output logic        busy_led_o,
    output logic [2:0]  sdram_command_o,
    output logic [1:0]  sdram_bank_o,
    output logic [12:0] sdram_address_o,
    inout  wire  [15:0] sdram_data_io
);
  logic rst, signal, drive;
  logic [15:0] data_out, data_in;

  peer peer (
      .clk_i(clock_25mhz_i), .sdram_clk_i(clock_25mhz_i), .rst_i(rst), .signal_o(signal),
      .data_o(data_out), .drive_o(drive),
      .command_o({sdram_command_o, sdram_bank_o, sdram_address_o}), .data_i(data_in)
  );

  for (genvar n = 0; n < 16; n++) begin : g_data
    BB pad (.I(data_out[n]), .T(!drive), .O(data_in[n]), .B(sdram_data_io[n]));
  end

  always_ff @(posedge clock_25mhz_i) {rst, busy_led_o} <= {uart_rx_i, signal};
endmodule

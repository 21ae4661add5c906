// Heddle on the ULX3S.
module top
  import config_pkg::*;
  import memory_pkg::*;
(
    input  logic        clock_25mhz_i,
    input  logic        uart_rx_i,
    output logic        uart_tx_o,
    output logic        busy_led_o,
    output logic        fault_led_o,

    output logic        sdram_clock_o,
    output logic        sdram_enable_o,
    output logic        sdram_select_o,
    output logic [2:0]  sdram_command_o,
    output logic [1:0]  sdram_bank_o,
    output logic [12:0] sdram_address_o,
    output logic [1:0]  sdram_mask_o,
    inout  wire  [15:0] sdram_data_io
);
  logic clk, locked, rst, rx_valid, tx_valid, tx_ready, drive;
  logic [7:0] rx_data, tx_data;
  logic [15:0] data_out, data_in;

  pll #(CLOCK_MHZ) pll (
      .clock_25mhz_i, .clk_o(clk), .early_clk_o(sdram_clock_o), .locked_o(locked)
  );
  reset reset (.clk_i(clk), .locked_i(locked), .rst_o(rst));

  uart #(.CLOCK_MHZ(CLOCK_MHZ)) uart (
      .clk_i(clk),
      .rst_i(rst),
      .rx_i(uart_rx_i),
      .tx_o(uart_tx_o),
      .rx_valid_o(rx_valid),
      .rx_data_o(rx_data),
      .tx_valid_i(tx_valid),
      .tx_data_i(tx_data),
      .tx_ready_o(tx_ready)
  );

  // verilator lint_off PINCONNECTEMPTY
  heddle gpu (
      .clk_i(clk),
      .rst_i(rst),
      .rx_valid_i(rx_valid),
      .rx_data_i(rx_data),
      .rx_ready_o(),
      .tx_valid_o(tx_valid),
      .tx_data_o(tx_data),
      .tx_ready_i(tx_ready),
      .busy_o(busy_led_o),
      .faulted_o(fault_led_o),
      .sdram_command_o({sdram_command_o, sdram_bank_o, sdram_address_o}),
      .sdram_data_o(data_out),
      .sdram_drive_o(drive),
      .sdram_data_i(data_in),
      .ram_address_o(),
      .ram_write_o(),
      .ram_bytes_o(),
      .ram_data_o(),
      .ram_data_i('0)
  );
  // verilator lint_on PINCONNECTEMPTY

  assign {sdram_enable_o, sdram_select_o, sdram_mask_o} = 4'b1000;

  for (genvar n = 0; n < 16; n++) begin : g_data
    BB pad (.I(data_out[n]), .T(!drive), .O(data_in[n]), .B(sdram_data_io[n]));
  end
endmodule

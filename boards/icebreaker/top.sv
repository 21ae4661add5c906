// Heddle on the iCEBreaker.
module top
  import config_pkg::*;
(
    input  logic clock_12mhz_i,
    input  logic uart_rx_i,
    output logic uart_tx_o,
    output logic busy_led_o,
    output logic fault_led_no
);
  // The PLL's oscillator runs at 32 times the clock, and must stay between 533 and 1066 MHz.
  if (CLOCK_MHZ % 3 != 0 || CLOCK_MHZ < 18 || CLOCK_MHZ > 33) begin : g_bad_clock
    $error("on the iCEBreaker, clock_mhz must be a multiple of 3 from 18 to 33");
  end

  logic clk, locked, rst, rx_valid, tx_valid, tx_ready, faulted;
  logic [7:0] rx_data, tx_data;
  logic [1:0][13:0] ram_address;
  logic [1:0] ram_write;
  logic [3:0] ram_bytes;
  logic [1:0][31:0] ram_read_data;
  logic [31:0] ram_write_data;

  SB_PLL40_PAD #(
      .FEEDBACK_PATH("SIMPLE"),
      .DIVR(4'd0),
      .DIVF(7'(CLOCK_MHZ * 32 / 12 - 1)),
      .DIVQ(3'd5),
      .FILTER_RANGE(3'd1)
  ) pll (
      .PACKAGEPIN(clock_12mhz_i),
      .PLLOUTGLOBAL(clk),
      .LOCK(locked),
      .RESETB(1'b1),
      .BYPASS(1'b0)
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
      .faulted_o(faulted),
      .sdram_command_o(),
      .sdram_data_o(),
      .sdram_drive_o(),
      .sdram_data_i('0),
      .ram_address_o(ram_address),
      .ram_write_o(ram_write),
      .ram_bytes_o(ram_bytes),
      .ram_data_o(ram_write_data),
      .ram_data_i(ram_read_data)
  );
  // verilator lint_on PINCONNECTEMPTY

  assign fault_led_no = !faulted;

  // Each half of the memory is two SPRAM blocks of 16 bits, with a write enable for each nibble.
  for (genvar half = 0; half < 2; half++) begin : g_half
    for (genvar n = 0; n < 2; n++) begin : g_block
      SB_SPRAM256KA block (
          .CLOCK(clk),
          .ADDRESS(ram_address[half]),
          .DATAIN(ram_write_data[16*n+:16]),
          .MASKWREN({{2{ram_bytes[2*n+1]}}, {2{ram_bytes[2*n]}}}),
          .WREN(ram_write[half]),
          .DATAOUT(ram_read_data[half][16*n+:16]),
          .CHIPSELECT(1'b1),
          .STANDBY(1'b0),
          .SLEEP(1'b0),
          .POWEROFF(1'b1)
      );
    end
  end
endmodule

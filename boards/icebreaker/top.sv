// Heddle on the iCEBreaker.
module top
  import heddle_config_pkg::*;
  import heddle_port_pkg::*;
(
    input  logic clock_12mhz_i,
    input  logic uart_rx_i,
    output logic uart_tx_o,
    output logic heartbeat_led_no,
    output logic busy_led_o,
    output logic fault_led_no
);
  // The PLL's oscillator runs at 32 times the clock, and must stay between 533 and 1066 MHz.
  if (CLOCK_MHZ % 3 != 0 || CLOCK_MHZ < 18 || CLOCK_MHZ > 33) begin : g_bad_clock
    $error("on the iCEBreaker, clock_mhz must be a multiple of 3 from 18 to 33");
  end
  if (CACHE_BYTES != 0 || MEMORY_BYTES != 131072) begin : g_bad_memory
    $error("the iCEBreaker needs cache_bytes = 0 and memory_bytes = 131072, for its SPRAM");
  end

  logic clk, locked, faulted;
  ram_request_t ram;
  ram_data_t ram_read_data;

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

  // verilator lint_off PINCONNECTEMPTY
  system system (
      .clk_i(clk),
      .locked_i(locked),
      .rst_o(),
      .uart_rx_i,
      .uart_tx_o,
      .heartbeat_o(heartbeat_led_no),
      .busy_o(busy_led_o),
      .fault_o(faulted),
      .sdram_clk_i(1'b0),
      .sdram_locked_i(1'b0),
      .sdram_pll_o(),
      .sdram_rst_o(),
      .sdram_command_o(),
      .sdram_data_o(),
      .sdram_mask_o(),
      .sdram_drive_o(),
      .sdram_data_i('0),
      .ram_o(ram),
      .ram_data_i(ram_read_data)
  );
  // verilator lint_on PINCONNECTEMPTY

  assign fault_led_no = !faulted;

  // Each half of the memory is two SPRAM blocks of 16 bits, with a write enable for each nibble.
  for (genvar half = 0; half < 2; half++) begin : g_half
    for (genvar n = 0; n < 2; n++) begin : g_block
      SB_SPRAM256KA block (
          .CLOCK(clk),
          .ADDRESS(ram.address[half]),
          .DATAIN(ram.data[16*n+:16]),
          .MASKWREN({{2{ram.bytes[2*n+1]}}, {2{ram.bytes[2*n]}}}),
          .WREN(ram.write[half]),
          .DATAOUT(ram_read_data[half][16*n+:16]),
          .CHIPSELECT(1'b1),
          .STANDBY(1'b0),
          .SLEEP(1'b0),
          .POWEROFF(1'b1)
      );
    end
  end
endmodule

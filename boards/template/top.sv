// Heddle on any board with a clock of CLOCK_MHZ, a serial port and some block RAM. It uses no
// vendor primitive. docs/boards/porting.md says how to make it yours.
module top
  import heddle_config_pkg::*;
  import heddle_port_pkg::*;
(
    input  logic clock_i,
    input  logic uart_rx_i,
    output logic uart_tx_o,
    output logic heartbeat_led_o,
    output logic busy_led_o,
    output logic fault_led_o
);
  if (CACHE_BYTES != 0) begin : g_bad_memory
    $error("this board has only block RAM, and needs cache_bytes = 0");
  end
  if (MEMORY_BYTES > 262144) begin : g_too_much_memory
    $error("no ECP5 has the block RAM for memory_bytes above 262144");
  end

  ram_request_t request;
  ram_data_t read_data;

  // verilator lint_off PINCONNECTEMPTY
  system system (
      .clk_i(clock_i),
      .locked_i(1'b1),
      .rst_o(),
      .uart_rx_i,
      .uart_tx_o,
      .heartbeat_o(heartbeat_led_o),
      .busy_o(busy_led_o),
      .fault_o(fault_led_o),
      .sdram_clk_i(1'b0),
      .sdram_locked_i(1'b0),
      .sdram_pll_o(),
      .sdram_rst_o(),
      .sdram_command_o(),
      .sdram_data_o(),
      .sdram_mask_o(),
      .sdram_drive_o(),
      .sdram_data_i('0),
      .ram_o(request),
      .ram_data_i(read_data)
  );
  // verilator lint_on PINCONNECTEMPTY

  for (genvar half = 0; half < 2; half++) begin : g_half
    heddle_ram #(.WIDTH(32), .DEPTH(MEMORY_BYTES / 8), .PARTS(4)) memory (
        .clk_i(clock_i),
        .write_i(request.write[half] ? request.bytes : '0),
        .write_address_i(request.address[half]),
        .write_data_i(request.data),
        .read_address_i(request.address[half]),
        .read_data_o(read_data[half])
    );
  end
endmodule

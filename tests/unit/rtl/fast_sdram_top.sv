// The ULX3S's fast SDRAM without the GPU: PLL, calibrator, controller, pads and chip.
module fast_sdram_top
  import heddle_port_pkg::*;
  import heddle_sdram_pkg::*;
(
    input  logic        clk_i,
    input  logic        fast_clk_i,
    input  logic        rst_i,
    input  logic [31:0] valid_ps_i,
    input  logic [31:0] held_ps_i,
    output logic        ready_o,
    output logic        slow_o,
    output logic [31:0] delay_ps_o,

    input  logic        restart_i,
    input  logic        valid_i,
    input  logic        write_i,
    input  logic [18:0] line_i,
    input  logic [63:0] bytes_i,
    input  line_data_t  data_i,
    output logic        accepted_o,
    output logic        response_o,
    output line_data_t  data_o
);
  logic sdram_clk, chip_clk, locked, sdram_rst, drive, clock_pin, driven;
  pll_control_t control;
  sdram_command_t command, command_pins;
  logic [15:0] data_out, data_in;
  logic [1:0] mask, mask_pins;
  wire [15:0] data_pins;
  // verilator lint_off UNUSEDSIGNAL
  bus_reply_t host_reply;
  // verilator lint_on UNUSEDSIGNAL

  always_comb board_pkg::core_clock = clk_i;
  always_comb board_pkg::fast_clock = fast_clk_i;

  sdram_pll pll (
      .clk_i, .control_i(control), .sdram_clk_o(sdram_clk), .chip_clk_o(chip_clk), .locked_o(locked)
  );

  calibrated_sdram sdram (
      .clk_i, .rst_i, .restart_i, .ready_o,
      .request_valid_i(valid_i), .request_i({write_i, line_i, bytes_i, data_i}),
      .request_ready_o(accepted_o),
      .response_valid_o(response_o), .response_data_o(data_o), .response_ready_i(1'b1),
      .host_i('0), .host_o(host_reply),
      .sdram_clk_i(sdram_clk), .locked_i(locked), .pll_o(control), .sdram_rst_o(sdram_rst),
      .command_o(command), .data_o(data_out), .mask_o(mask), .drive_o(drive), .data_i(data_in)
  );

  sdram_pads pads (
      .clk_i(sdram_clk), .chip_clk_i(chip_clk), .rst_i(sdram_rst),
      .command_i(command), .data_i(data_out), .mask_i(mask), .drive_i(drive), .data_o(data_in),
      .clock_pin_o(clock_pin), .command_pins_o(command_pins), .mask_pins_o(mask_pins),
      .data_pins_io(data_pins)
  );

  assign driven = data_pins !== 16'bz;

  sdram_chip chip (
      valid_ps_i, held_ps_i, clock_pin, 1'b1, 1'b0, command_pins.kind, command_pins.bank,
      command_pins.address, mask_pins, data_pins, driven
  );

  assign slow_o = control.slow;
  assign delay_ps_o = board_pkg::sdram_delay_ps;
endmodule

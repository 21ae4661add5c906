// The SDRAM at the far end of the board's wires: sim/harness/sdram.c, and the time that its data
// takes to reach the FPGA's input registers.
module sdram_chip (
    input logic        clock_i,
    input logic        enable_i,
    input logic        select_i,
    input logic [2:0]  command_i,
    input logic [1:0]  bank_i,
    input logic [12:0] address_i,
    input logic [1:0]  mask_i,
    inout wire  [15:0] data_io,
    input logic        driven_i  // By either side. Verilator can tell that only where they meet.
);
  // Returns the next data, with bit 16 set if the chip drives it.
  import "DPI-C" function int unsigned hd_chip_edge(
      int unsigned command, int unsigned bank, int unsigned address, int unsigned data, bit driven,
      int unsigned mask
  );

  localparam int unsigned PERIOD_PS = 1_000_000 / heddle_config_pkg::CLOCK_MHZ;
  localparam int unsigned SETUP_PS = 1500, HOLD_PS = 800, ACCESS_PS = 7500, OUTPUT_HOLD_PS = 2500;
  // Estimates: out of the FPGA's pad and back into one, and the difference between two pads.
  localparam int unsigned FASTEST_TRIP_PS = 3000, SLOWEST_TRIP_PS = 6000, SKEW_PS = 1000;

  int unsigned delay_ps;
  assign delay_ps = board_pkg::sdram_delay_ps;

  // Whether data that leaves at the chip's edge is steady at the core's nth edge after it.
  function automatic logic steady(int unsigned n);
    return delay_ps + ACCESS_PS + SLOWEST_TRIP_PS <= n * PERIOD_PS &&
        n * PERIOD_PS <= delay_ps + PERIOD_PS + OUTPUT_HOLD_PS + FASTEST_TRIP_PS;
  endfunction

  localparam logic [2:0] MODE = 3'b000;

  logic has_mode_q = 1'b0;
  logic [16:0] newest_q, older_q, arriving;

  always @(posedge clock_i) begin
    if (delay_ps < SETUP_PS + SKEW_PS || delay_ps + HOLD_PS + SKEW_PS > PERIOD_PS)
      $fatal(0, "the SDRAM's clock is too close to the edges of its commands");
    if (!steady(1) && !steady(2)) $fatal(0, "no edge of the core's clock can read the SDRAM");
    if (!enable_i || select_i) $fatal(0, "the SDRAM is not enabled");
    if (!has_mode_q && mask_i != '1) $fatal(0, "the SDRAM's DQM is low before its mode is set");
    if (command_i == MODE) has_mode_q <= 1'b1;

    newest_q <= 17'(hd_chip_edge(32'(command_i), 32'(bank_i), 32'(address_i), 32'(data_io),
                                 !arriving[16] && driven_i, 32'(mask_i)));
    older_q <= newest_q;
  end

  assign arriving = steady(1) ? newest_q : older_q;
  assign data_io = arriving[16] ? arriving[15:0] : 'z;
endmodule

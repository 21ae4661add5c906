// The SDRAM at the far end of the board's wires: sim/harness/sdram.c, and the time that its data
// takes to reach the FPGA's input registers.
module sdram_chip (
    // From an edge of the chip's clock, as it leaves the FPGA: until all of its data is back, and
    // until the first bit of the data before it changes there.
    input int unsigned valid_ps_i,
    input int unsigned held_ps_i,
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

  // Of all four chips; and an estimate of the difference between two of the FPGA's pads.
  localparam int unsigned SETUP_PS = 1500, HOLD_PS = 800, SKEW_PS = 1000;

  int unsigned period_ps, delay_ps;
  assign period_ps = board_pkg::sdram_period_ps;
  assign delay_ps = board_pkg::sdram_delay_ps;

  // Whether data that leaves at the chip's edge is steady at the controller's nth edge after it.
  function automatic logic steady(int unsigned n);
    return delay_ps + valid_ps_i <= n * period_ps &&
        n * period_ps <= delay_ps + period_ps + held_ps_i;
  endfunction

  localparam logic [2:0] MODE = 3'b000;

  logic has_mode_q = 1'b0;
  logic [16:0] newest_q, older_q, arriving;

  always @(posedge clock_i) begin
    if (delay_ps < SETUP_PS + SKEW_PS || delay_ps + HOLD_PS + SKEW_PS > period_ps)
      $fatal(0, "the SDRAM's clock is too close to the edges of its commands");
    if (!enable_i || select_i) $fatal(0, "the SDRAM is not enabled");
    if (!has_mode_q && mask_i != '1) $fatal(0, "the SDRAM's DQM is low before its mode is set");
    if (command_i == MODE) has_mode_q <= 1'b1;

    newest_q <= 17'(hd_chip_edge(32'(command_i), 32'(bank_i), 32'(address_i), 32'(data_io),
                                 !arriving[16] && driven_i, 32'(mask_i)));
    older_q <= newest_q;
  end

  assign arriving = steady(1) ? newest_q : older_q;
  // Between two values, the slowest pin is caught wrong.
  assign data_io = arriving[16] ? arriving[15:0] ^ 16'(!steady(1) && !steady(2)) : 'z;
endmodule

// Ticks once for each bit on the line. It keeps the remainder, so the clock need not be a multiple
// of the baud rate.
module bit_timer #(
    parameter int unsigned CLOCK_MHZ = 24,
    parameter int unsigned MEGABAUD = 3,
    parameter bit MID_BIT = 1'b0  // The first tick comes after half a bit, not a whole one
) (
    input  logic clk_i,
    input  logic run_i,
    output logic tick_o
);
  logic [$clog2(CLOCK_MHZ+MEGABAUD)-1:0] phase_q;

  assign tick_o = run_i && 32'(phase_q) >= CLOCK_MHZ;

  always_ff @(posedge clk_i)
    if (!run_i) phase_q <= $bits(phase_q)'(MEGABAUD + (MID_BIT ? CLOCK_MHZ / 2 + MEGABAUD : 0));
    else phase_q <= phase_q + $bits(phase_q)'(tick_o ? MEGABAUD - CLOCK_MHZ : MEGABAUD);
endmodule

// Ticks once for each bit on the line. It keeps the remainder, so the clock need not be a multiple
// of the baud rate.
module bit_timer
  import heddle_pkg::*;
#(
    parameter int unsigned CLOCK_MHZ = 24,
    parameter bit MID_BIT = 1'b0  // The first tick comes after half a bit, not a whole one
) (
    input  logic clk_i,
    input  logic slow_i,
    input  logic run_i,
    output logic tick_o
);
  // A cycle counts 1 at the slow rate.
  localparam int unsigned BIT = CLOCK_MHZ * 1_000_000 / UART_SLOW;
  localparam int unsigned FAST = UART_FAST / UART_SLOW;

  typedef logic [$clog2(BIT+FAST)-1:0] phase_t;
  phase_t phase_q;

  assign tick_o = run_i && phase_q >= phase_t'(BIT);

  always_ff @(posedge clk_i)
    if (!run_i) phase_q <= phase_t'(FAST + (MID_BIT ? BIT / 2 + FAST : 0));
    else if (slow_i) phase_q <= phase_q + phase_t'(tick_o ? 1 - BIT : 1);
    else phase_q <= phase_q + phase_t'(tick_o ? FAST - BIT : FAST);
endmodule

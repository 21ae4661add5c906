// Lets the host choose the baud rate, by how long it holds the line low. Its zero byte at a
// `choose` rate is low for nine bits, and data is never low for as long as four of those.
module line_rate
  import heddle_pkg::*;
#(
    parameter int unsigned CLOCK_MHZ = 24
) (
    input  logic clk_i,
    input  logic rst_i,
    input  logic line_i,
    output logic slow_o
);
  // Rounding up to a power of two gives between four and eight bits.
  localparam int unsigned FAST_BIT = $clog2(4 * CLOCK_MHZ * 1_000_000 / UART_CHOOSE_FAST);
  localparam int unsigned SLOW_BIT = $clog2(4 * CLOCK_MHZ * 1_000_000 / UART_CHOOSE_SLOW);

  logic [SLOW_BIT:0] low_cycles_q;

  always_ff @(posedge clk_i) begin
    if (line_i || rst_i) low_cycles_q <= '0;
    else if (!low_cycles_q[SLOW_BIT]) low_cycles_q <= low_cycles_q + 1'b1;

    if (rst_i || low_cycles_q[FAST_BIT]) slow_o <= 1'b0;
    else if (low_cycles_q[SLOW_BIT]) slow_o <= 1'b1;
  end
endmodule

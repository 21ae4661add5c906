// Says which half of the warps goes first when both want to issue. It follows a commit by two
// cycles, and affects only time, never results.
//
// With equal shares, two groups would compute together and then wait for memory together. So one
// half has priority until it misses the cache; then it loads while the other computes. A half that
// never misses loses its priority after a while, so that the other does not have to finish alone.
module heddle_warp_priority
  import heddle_core_pkg::*;
(
    input  logic  clk_i,
    input  logic  clear_i,
    // COMMIT_STAGE
    input  logic  valid_i,
    input  logic  missed_i,
    // verilator lint_off UNUSEDSIGNAL
    input  warp_t warp_i,
    // verilator lint_on UNUSEDSIGNAL
    output logic  upper_first_o
);
  // The width is a choice, not a measured optimum. It only has to give one half far longer than a
  // miss takes, so that misses and not this count decide in a kernel that uses memory.
  logic [13:0] uops_q;  // Since the priority last changed
  logic valid_q, missed_q, upper_q;

  always_ff @(posedge clk_i) begin
    {valid_q, missed_q, upper_q} <= {valid_i, missed_i, warp_i[WARP_BITS-1]};
    if (valid_q) uops_q <= uops_q + 1'b1;
    if (valid_q && (uops_q == '1 || (missed_q && upper_q == upper_first_o))) begin
      upper_first_o <= !upper_first_o;
      uops_q <= '0;
    end
    if (clear_i) {uops_q, upper_first_o} <= '0;
  end

`ifdef HEDDLE_ASSERTIONS
  always_ff @(posedge clk_i) begin
    if (missed_i) only_a_uop_misses: assert (valid_i);
  end
`endif
endmodule

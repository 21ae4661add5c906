// One FMA unit. It also adds, multiplies, compares and converts, all in FMA_CYCLES cycles, and
// takes a new operation in every cycle.
module heddle_fma
  import heddle_core_pkg::*;
  import heddle_fma_pkg::*;
(
    input  logic      clk_i,
    input  float_op_t op_i,
    input  word_t     a_i,
    input  word_t     b_i,
    input  word_t     c_i,
    output word_t     result_o
);
  logic [SUM_BITS-1:0] sum;
  logic [4:0] occupied;
  exponent_t exponent;
  flags_t flags;
  word_t seed;

  if (HAS_SFU) begin : g_sfu
    heddle_special_functions sfu (.clk_i, .op_i, .x_i(c_i), .dividend_i(b_i), .seed_o(seed));
  end else begin : g_no_sfu
    assign seed = '0;
  end

  heddle_fma_sum exact (
      .clk_i,
      .op_i,
      .a_i,
      .b_i,
      .c_i,
      .sum_o(sum),
      .occupied_o(occupied),
      .exponent_o(exponent),
      .flags_o(flags)
  );

  heddle_fma_round round (
      .clk_i,
      .sum_i(sum),
      .occupied_i(occupied),
      .exponent_i(exponent),
      .flags_i(flags),
      .seed_i(seed),
      .result_o
  );
endmodule

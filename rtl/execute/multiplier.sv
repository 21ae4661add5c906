// One lane's 32 x 32 multiplier, from four products that each fit a DSP block. It is the lane's
// shifter too: a shift multiplies by a power of two, and takes the low or the high word.
// Operands come in X1; the product leaves one stage before INTEGER_STAGE.
module multiplier
  import core_pkg::*;
(
    input  logic         clk_i,
    input  multiply_op_t op_i,
    input  word_t        a_i,
    input  word_t        b_i,
    input  word_t        c_i,
    output word_t        low_o,
    output word_t        high_o  // Only without c
);
  // ---- Choose the factor ----

  logic [4:0] power;
  word_t a, factor, c;
  logic a_negative, add_c;

  assign power = op_i.factor == BY_LEFT_SHIFT ? b_i[4:0] :
      op_i.factor == BY_RIGHT_SHIFT ? -b_i[4:0] : '0;

  // Decoding the power in two halves leaves one look-up table for each bit of the factor.
  logic [3:0] fine;
  logic [7:0] coarse;
  word_t chosen;

  assign fine = op_i.factor == BY_B ? '0 : 4'd1 << power[1:0];
  assign coarse = 8'd1 << power[4:2];
  always_comb begin
    chosen = op_i.factor == BY_B ? b_i : '0;
    for (int n = 0; n < 8; n++) chosen[4*n+:4] |= coarse[n] ? fine : '0;
  end

  delay #(32, DEEP) hold_a (clk_i, a_i, a);
  delay #(32, DEEP) hold_factor (clk_i, chosen, factor);
  delay #(32, DEEP) hold_c (clk_i, c_i, c);
  delay #(2, DEEP) hold_op (clk_i, {op_i.a_signed && a_i[31], op_i.add_c}, {a_negative, add_c});

  // ---- Multiply ----

  // Without `keep`, Yosys packs these registers into the wrong iCE40 DSP blocks.
  (* keep *) word_t low_low_q, low_high_q, high_high_q;
  (* keep *) logic signed [32:0] high_low_q;
  logic signed [16:0] a_high;
  word_t addend_q, sign_product_q;

  // The iCE40's blocks have no 17th bit, and its tools cannot time logic between a block and its
  // register. So a shallow core multiplies by the sign apart, and subtracts that afterwards.
  assign a_high = {DEEP != 0 && a_negative, a[31:16]};

  always_ff @(posedge clk_i) begin
    low_low_q <= a[15:0] * factor[15:0];
    low_high_q <= a[15:0] * factor[31:16];
    high_low_q <= a_high * $signed({1'b0, factor[15:0]});
    high_high_q <= a_high * $signed({1'b0, factor[31:16]});
    sign_product_q <= DEEP == 0 && a_negative ? factor : '0;
    addend_q <= add_c ? c : '0;
  end

  // ---- Add up ----

  logic signed [33:0] middle;
  word_t low, high;

  delay #(34, DEEP) sum_middle (clk_i, 34'(high_low_q) + 34'(low_high_q), middle);
  delay #(32, DEEP) sum_low (clk_i, low_low_q + addend_q, low);
  delay #(32, DEEP) sum_high (clk_i, high_high_q - sign_product_q, high);
  delay #(64, DEEP) sum_all (clk_i, {{high, low[31:16]} + 48'(middle), low[15:0]}, {high_o, low_o});
endmodule

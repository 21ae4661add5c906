// One lane's 32 x 32 multiplier, from four products that each fit a DSP block. It is the lane's
// shifter too: a shift multiplies by a power of two, and takes the low or the high word.
// Operands come in X1; the product leaves one stage before INTEGER_STAGE.
module heddle_multiplier
  import heddle_core_pkg::*;
(
    input  logic         clk_i,
    input  factor_e      early_factor_i,  // These two come a cycle before X1
    input  logic [4:0]   early_b_i,
    // verilator lint_off UNUSEDSIGNAL
    input  multiply_op_t op_i,
    // verilator lint_on UNUSEDSIGNAL
    input  word_t        a_i,
    input  word_t        b_i,
    input  word_t        c_i,
    output word_t        low_o,
    output word_t        high_o,          // Only without c
    output dot_sum_t     dot_rest_o       // What low_o lacks of a dot product; else 0
);
  // ---- Choose the factor ----

  logic [4:0] amount, power;
  logic [$bits(factor_e)-1:0] by;

  // Without MULTIPLY_REGISTERS the multiplication happens in X1, so the power of two is worked out
  // in the cycle before.
  heddle_delay #(.WIDTH($bits(by) + 5), .CYCLES(MULTIPLY_REGISTERS)) to_decode (
      .clk_i, .d_i({early_factor_i, early_b_i}), .q_o({by, amount})
  );
  assign power = by == BY_LEFT_SHIFT ? amount : by == BY_RIGHT_SHIFT ? -amount : '0;

  // Decoding the power in two halves leaves one look-up table for each bit of the factor.
  logic [3:0] fine;
  logic [7:0] coarse;
  word_t factor;

  heddle_delay #(.WIDTH(4), .CYCLES(1 - MULTIPLY_REGISTERS)) delay_fine (
      .clk_i, .d_i(by == BY_B ? 4'd0 : 4'd1 << power[1:0]), .q_o(fine)
  );
  heddle_delay #(.WIDTH(8), .CYCLES(1 - MULTIPLY_REGISTERS)) delay_coarse (
      .clk_i, .d_i(8'd1 << power[4:2]), .q_o(coarse)
  );
  always_comb begin
    factor = op_i.factor == BY_B ? b_i : '0;
    for (int n = 0; n < 8; n++) factor[4*n+:4] |= coarse[n] ? fine : '0;
  end

  // ---- Multiply ----

  logic [33:0] middle;
  word_t low, high;

  if (MULTIPLY_REGISTERS != 0) begin : g_deep
    heddle_partial_products products (
        .clk_i,
        .op_i,
        .a_i,
        .factor_i(factor),
        .c_i,
        .low_o(low),
        .middle_o(middle),
        .high_o(high),
        .dot_rest_o
    );
  end else begin : g_shallow
    // An iCE40's DSP block multiplies, adds and registers the sum, but has no 17th bit for a sign.
    // So `a` is multiplied as unsigned. If it is negative, that is too large by factor * 2^32, and
    // the factor must come off the high word. As -factor = ~factor + 1, the high product adds
    // ~factor. The 1 is worth 2^16 in the middle products, so each of them adds half of that.
    //
    // Without `keep`, Yosys packs these registers into the wrong blocks.
    (* keep *) word_t low_low_q, low_high_q, high_low_q, high_high_q;
    word_t half, addend;
    logic a_negative;

    assign a_negative = op_i.a_signed && a_i[31];
    assign half = 32'(a_negative) << 15;
    assign addend = op_i.add_c ? c_i : '0;

    always_ff @(posedge clk_i) begin
      low_low_q <= a_i[15:0] * factor[15:0] + addend;
      low_high_q <= a_i[15:0] * factor[31:16] + half;
      high_low_q <= a_i[31:16] * factor[15:0] + half;
      high_high_q <= a_i[31:16] * factor[31:16] + (a_negative ? ~factor : '0);
    end

    assign dot_rest_o = '0;
    assign {low, middle, high} = {low_low_q, 34'(high_low_q) + 34'(low_high_q), high_high_q};
  end

  // ---- Add up ----

  heddle_delay #(.WIDTH(64), .CYCLES(MULTIPLY_REGISTERS)) sum_all (
      .clk_i, .d_i({{high, low[31:16]} + 48'($signed(middle)), low[15:0]}), .q_o({high_o, low_o})
  );
endmodule

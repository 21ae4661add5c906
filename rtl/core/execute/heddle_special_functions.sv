// The special-function unit: the seed of a division, 1 / x, or of a square root, 0.5 / sqrt(x). A
// table has the function's value at evenly spaced knots, and a straight line joins each to the next.
//
// It takes FMA_SUM_CYCLES, and a new operation in every cycle. seed_o is 0 for any other operation.
module heddle_special_functions
  import heddle_pkg::*;
  import heddle_core_pkg::*;
(
    input  logic      clk_i,
    // verilator lint_off UNUSEDSIGNAL
    input  float_op_t op_i,
    input  word_t     dividend_i,
    // verilator lint_on UNUSEDSIGNAL
    input  word_t     x_i,
    output word_t     seed_o
);
  // ---- The table ----
  // Rows 0 to 255 hold 2 / m for a significand m, and the next two sets of 128 hold 2 / sqrt(2 m) and
  // 2 / sqrt(m). All of these lie from 1 to 2, so a knot has only the 21 bits after the point.

  typedef struct packed {
    logic [20:0] knot;
    logic [13:0] fall;  // To the next knot
  } row_t;

  // Newton's method, which needs no more steps from a guess that is at most twice too large.
  function automatic longint root(longint square);
    longint guess = 1 << 22;
    for (int step = 0; step < 6; step++) guess = (guess + square / guess) / 2;
    return guess * guess > square ? guess - 1 : guess;
  endfunction

  function automatic logic [20:0] knot(logic [8:0] row, logic next);
    longint value = !row[8] ? (64'd1 << 30) / (256 + 64'(row[7:0]) + 64'(next)) :
        root((row[7] ? 64'd1 << 51 : 64'd1 << 50) / (128 + 64'(row[6:0]) + 64'(next)));
    return value == 1 << 22 ? '1 : 21'(value);
  endfunction

  logic [$bits(row_t)-1:0] rows[512];

  initial
    for (int n = 0; n < 512; n++) rows[n] = {knot(9'(n), 0), 14'(knot(9'(n), 0) - knot(9'(n), 1))};

  // ---- 1: look up the row, and classify ----

  function automatic logic is_moderate(logic [7:0] biased);
    return biased >= 8'(ISA_FIRST_MODERATE) && biased <= 8'(ISA_LAST_MODERATE);
  endfunction

  logic is_root, is_zero, is_suitable;
  logic [7:0] exponent;

  assign is_root = op_i.fn[0] == FN_FSEED_SQRT[0];
  assign exponent = x_i[30:23];
  assign is_zero = is_root && exponent == '0;
  assign is_suitable =
      is_moderate(exponent) && (is_root ? !x_i[31] : is_moderate(dividend_i[30:23]));

  row_t row_q;
  logic [15:0] along_q;  // How far x lies towards the next knot
  logic [8:0] top_q;     // The seed's sign and exponent
  logic valid_q, nan_q;

  always_ff @(posedge clk_i) begin
    row_q <= rows[is_root ? {1'b1, x_i[23:16]} : {1'b0, x_i[22:15]}];
    along_q <= is_root ? x_i[15:0] : {x_i[14:0], 1'b0};
    top_q <= {x_i[31], is_root ? 8'd189 - (exponent >> 1) - 8'(exponent[0]) : 8'd253 - exponent};
    valid_q <= op_i.seed && is_suitable;
    nan_q <= op_i.seed && !is_suitable && !is_zero;
  end

  // ---- 2: a register, as block RAM is slow to answer. 3: multiply. 4: subtract ----

  row_t row2_q;
  logic [15:0] along2_q;
  logic [20:0] knot_q;
  // verilator lint_off UNUSEDSIGNAL
  logic [29:0] drop_q;
  // verilator lint_on UNUSEDSIGNAL
  logic [8:0] top;
  logic valid, nan;

  heddle_delay #(.WIDTH(11), .CYCLES(FMA_SUM_CYCLES - 2)) delay_top (
      .clk_i, .d_i({top_q, valid_q, nan_q}), .q_o({top, valid, nan})
  );

  always_ff @(posedge clk_i) begin
    {row2_q, along2_q} <= {row_q, along_q};
    drop_q <= row2_q.fall * along2_q;
    knot_q <= row2_q.knot;
    seed_o <= valid ? {top, {knot_q, 2'b0} - 23'(drop_q[29:14])} : nan ? ISA_NAN : '0;
  end

  if (FMA_SUM_CYCLES != 4) begin : g_other_latency
    $error("the seed must be ready with the FMA unit's sum");
  end
  if (FN_FSEED_DIV[0] == FN_FSEED_SQRT[0]) begin : g_renumbered
    $error("bit 0 of fn must tell the seeds apart");
  end

`ifdef HEDDLE_ASSERTIONS
  always_ff @(posedge clk_i)
    if (valid) line_stays_above_one: assert ({knot_q, 2'b0} >= 23'(drop_q[29:14]));
`endif
endmodule

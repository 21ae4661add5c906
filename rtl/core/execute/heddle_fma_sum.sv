// First half of the FMA unit: multiplies, aligns and adds, exactly. Takes FMA_SUM_CYCLES.
//
// The decoder supplies a = 0 where the operation has no a, and b = 1 to convert from an integer.
module heddle_fma_sum
  import heddle_core_pkg::*;
  import heddle_fma_pkg::*;
(
    input  logic                clk_i,
    // verilator lint_off UNUSEDSIGNAL
    input  float_op_t           op_i,
    // verilator lint_on UNUSEDSIGNAL
    input  word_t               a_i,
    input  word_t               b_i,
    input  word_t               c_i,
    output logic [SUM_BITS-1:0] sum_o,
    output logic [4:0]          occupied_o,  // Groups of 16 bits that are more than sign, top first
    output exponent_t           exponent_o,  // Of the sum's bit 74
    output flags_t              flags_o
);
  localparam int BIAS = 127;
  localparam int PRODUCT_UNITS = 47;  // The bit of the sum that 1.0 * 1.0 sets
  localparam int HEADROOM = SUM_BITS - 2 - PRODUCT_UNITS;

  // ---- 1: classify, multiply, compare the exponents ----

  logic from_integer, to_integer, has_c;
  logic [7:0] a_exponent, b_exponent, c_exponent;
  logic product_zero, product_infinite, product_sign, c_zero, c_sign;
  logic a_top, b_top, c_top;  // The exponent is all ones

  assign from_integer = op_i.from_integer;
  assign to_integer = op_i.to_integer;
  assign has_c = !op_i.without_c;

  assign a_exponent = a_i[30:23] | (op_i.a_is_one ? 8'(BIAS) : '0);
  assign b_exponent = b_i[30:23];
  assign c_exponent = c_i[30:23];
  assign a_top = !from_integer && a_i[30:23] == '1;
  assign b_top = !to_integer && b_exponent == '1;
  assign c_top = has_c && c_exponent == '1;

  assign product_zero = !from_integer && (a_exponent == '0 || b_exponent == '0);
  assign product_infinite = a_top || b_top;
  assign product_sign = !from_integer && !to_integer && (a_i[31] ^ b_i[31] ^ op_i.negate_product);
  assign c_zero = !has_c || c_exponent == '0;
  assign c_sign = has_c ? c_i[31] ^ op_i.negate_addend : product_sign;

  // An integer goes through the multiplier whole, with its sign.
  logic signed [15:0] a_high;
  logic [6:0] b_high;

  assign a_high = from_integer ? {op_i.is_signed && a_i[31], a_i[31:17]} : {10'd1, a_i[22:17]};
  assign b_high = {!from_integer, b_i[22:17]};

  logic [33:0] low_low_q;
  logic [31:0] high_low_q;
  logic [23:0] low_high_q;
  logic [13:0] high_high_q;
  logic [23:0] c_mantissa_q;
  logic [7:0] c_exponent_q;
  exponent_t product_exponent_q;
  logic product_zero_q, c_zero_q, subtract_q;
  flags_t flags_q;

  always_ff @(posedge clk_i) begin
    low_low_q <= a_i[16:0] * b_i[16:0];
    high_low_q <= a_high * $signed({1'b0, b_i[16:0]});
    low_high_q <= a_i[16:0] * b_high;
    high_high_q <= a_high[6:0] * b_high;

    if (from_integer) product_exponent_q <= exponent_t'(BIAS + HEADROOM + PRODUCT_UNITS - 1);
    else if (to_integer) product_exponent_q <= exponent_t'(BIAS + SUM_BITS - 2 - UNITS_BIT);
    else product_exponent_q <= 10'(a_exponent) + 10'(b_exponent) + 10'(HEADROOM - BIAS);
    product_zero_q <= product_zero;
    c_zero_q <= c_zero;
    c_mantissa_q <= {1'b1, c_i[22:0]};
    c_exponent_q <= c_exponent;
    subtract_q <= product_sign != c_sign;

    flags_q.to_integer <= to_integer;
    flags_q.compare <= op_i.compare;
    flags_q.is_signed <= op_i.is_signed;
    flags_q.fn <= op_i.fn;
    flags_q.nan <= (a_top && a_i[22:0] != '0) || (b_top && b_i[22:0] != '0) ||
        (c_top && c_i[22:0] != '0) || (product_infinite && product_zero);
    flags_q.infinite <= product_infinite || c_top || (to_integer && has_c &&
        (op_i.is_signed ? c_exponent >= 8'(BIAS + 31) : c_exponent >= 8'(BIAS + 32) || c_sign));
    flags_q.infinite_sign <= product_infinite ? product_sign : c_sign;
    flags_q.opposed <= product_infinite && c_top && product_sign != c_sign;
    flags_q.sign <= product_sign;
    flags_q.zero_sign <= product_sign && c_sign;
  end

  // ---- 2: move c right by up to 15 ----

  exponent_t distance;
  logic c_on_top;

  assign distance = product_exponent_q - 10'(c_exponent_q);
  assign c_on_top = !c_zero_q && !flags_q.to_integer && (product_zero_q || distance < 0);

  logic [47:0] outer_q;
  logic [31:0] middle_q;
  logic [38:0] shifted_q;
  logic [2:0] sixteens_q;
  exponent_t exponent_q;
  logic subtract2_q;

  always_ff @(posedge clk_i) begin
    outer_q <= product_zero_q ? '0 : {high_high_q, low_low_q};
    middle_q <= product_zero_q ? '0 : high_low_q + 32'(low_high_q);
    shifted_q <= c_zero_q ? '0 : {c_mantissa_q, 15'b0} >> (c_on_top ? '0 : distance[3:0]);
    sixteens_q <= c_on_top ? '0 : distance[8:7] != '0 ? '1 : distance[6:4];
    exponent_q <= c_on_top ? 10'(c_exponent_q) : product_exponent_q;
    subtract2_q <= subtract_q;
  end

  // ---- 3: move c right by a multiple of 16 ----

  logic [73:0] aligned;
  logic sticky;

  assign aligned = {shifted_q, 35'b0} >> {sixteens_q, 4'b0};
  assign sticky = (sixteens_q >= 3 && shifted_q[12:0] != '0) ||
      (sixteens_q >= 4 && shifted_q[28:13] != '0) || (sixteens_q >= 5 && shifted_q[38:29] != '0);

  logic signed [48:0] product_q;
  logic [SUM_BITS-1:0] addend_q;
  logic subtract3_q;

  always_ff @(posedge clk_i) begin
    product_q <= {32'(outer_q[47:17]) + middle_q, outer_q[16:0]};
    addend_q <= {1'b0, aligned, sticky} ^ {SUM_BITS{subtract2_q}};
    subtract3_q <= subtract2_q;
  end

  // ---- 4: add, and find the groups of 16 bits that are more than sign ----

  logic [SUM_BITS-1:0] sum;
  logic [79:0] padded;

  assign sum = {75'(product_q), 1'b0} + addend_q + SUM_BITS'(subtract3_q);
  assign padded = {sum[SUM_BITS-2:0], 5'b0};

  always_ff @(posedge clk_i) begin
    sum_o <= sum;
    for (int n = 0; n < 5; n++) occupied_o[n] <= padded[79-16*n-:16] != {16{sum[SUM_BITS-1]}};
  end

  heddle_delay #(.WIDTH($bits(exponent_t)), .CYCLES(FMA_SUM_CYCLES - 2)) delay_exponent (
      .clk_i, .d_i(exponent_q), .q_o(exponent_o)
  );
  heddle_delay #(.WIDTH($bits(flags_t)), .CYCLES(FMA_SUM_CYCLES - 1)) delay_flags (
      .clk_i, .d_i(flags_q), .q_o(flags_o)
  );
endmodule

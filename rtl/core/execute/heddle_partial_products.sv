// The four DSP blocks of a lane's multiplier, with registers before and after them. Three cycles
// after the operands come, a * factor + c is low_o + middle_o * 2^16 + high_o * 2^32.
//
// For a dot product each block multiplies one pair of bytes instead. low_o is then the first product
// plus c, and middle_o is 0. The sum of the other three follows a cycle later, in dot_rest_o.
module heddle_partial_products
  import heddle_core_pkg::*;
(
    input  logic         clk_i,
    // verilator lint_off UNUSEDSIGNAL
    input  multiply_op_t op_i,
    // verilator lint_on UNUSEDSIGNAL
    input  word_t        a_i,
    input  word_t        factor_i,
    input  word_t        c_i,
    output word_t        low_o,
    output logic [33:0]  middle_o,
    output word_t        high_o,
    output dot_sum_t     dot_rest_o
);
  typedef logic signed [16:0] half_t;

  // A byte in the low or the high place of a block's operand. Those of `a` stay where they are,
  // which takes less logic than moving them.
  function automatic half_t low_byte(logic [7:0] bits, logic is_signed);
    return {{9{is_signed && bits[7]}}, bits};
  endfunction

  function automatic half_t high_byte(logic [7:0] bits, logic is_signed);
    return {is_signed && bits[7], bits, 8'b0};
  endfunction

  // ---- 1: choose each block's operands ----

  half_t a0_q, a1_q, a2_q, a3_q, f0_q, f1_q, f2_q, f3_q;
  word_t c_q;
  logic add_c_q;
  logic [3:1] dot_q;

  always_ff @(posedge clk_i) begin
    if (HAS_DOT && op_i.dot) begin
      a0_q <= low_byte(a_i[7:0], op_i.a_signed);
      f0_q <= low_byte(factor_i[7:0], op_i.b_signed);
      a1_q <= high_byte(a_i[15:8], op_i.a_signed);
      f1_q <= low_byte(factor_i[15:8], op_i.b_signed);
      a2_q <= low_byte(a_i[23:16], op_i.a_signed);
      f2_q <= high_byte(factor_i[23:16], op_i.b_signed);
      a3_q <= high_byte(a_i[31:24], op_i.a_signed);
      f3_q <= high_byte(factor_i[31:24], op_i.b_signed);
    end else begin
      {a0_q, a1_q} <= {2{1'b0, a_i[15:0]}};
      {a2_q, a3_q} <= {2{op_i.a_signed && a_i[31], a_i[31:16]}};
      {f0_q, f2_q} <= {2{1'b0, factor_i[15:0]}};
      {f1_q, f3_q} <= {2{1'b0, factor_i[31:16]}};
    end
    {c_q, add_c_q} <= {c_i, op_i.add_c};
    dot_q <= {dot_q[2:1], HAS_DOT && op_i.dot};
  end

  // ---- 2: multiply ----

  (* keep *) word_t low_low_q;
  (* keep *) logic signed [32:0] low_high_q, high_low_q, high_high_q;
  word_t addend_q;

  always_ff @(posedge clk_i) begin
    low_low_q <= a0_q * f0_q;
    low_high_q <= a1_q * f1_q;
    high_low_q <= a2_q * f2_q;
    high_high_q <= a3_q * f3_q;
    addend_q <= add_c_q ? c_q : '0;
  end

  // ---- 3 and 4: add ----

  logic [33:0] middle;
  logic signed [17:0] middle_bytes_q;
  logic high_sign_q;

  assign middle = 34'(high_low_q) + 34'(low_high_q);

  always_ff @(posedge clk_i) begin
    low_o <= low_low_q + addend_q;
    middle_o <= dot_q[2] ? '0 : middle;
    {high_sign_q, high_o} <= high_high_q;
    middle_bytes_q <= middle[25:8];
    dot_rest_o <= dot_q[3] ?
        dot_sum_t'(middle_bytes_q) + dot_sum_t'($signed({high_sign_q, high_o[31:16]})) : '0;
  end
endmodule

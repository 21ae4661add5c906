// One lane's adder, logic unit and comparison. Operands come in X1; results leave in X2.
module heddle_alu
  import heddle_core_pkg::*;
(
    input  logic    clk_i,
    input  alu_op_t op_i,
    input  word_t   a_i,
    input  word_t   b_i,
    input  word_t   c_i,
    output word_t   result_o,
    output logic    condition_o
);
  word_t addend, sum_q, bitwise_q;
  alu_e result_q;
  logic carry_q, reversed_q, equal_q, takes_a_q, if_less_q, if_equal_q, if_greater_q, less;

  logic a_nan, b_nan, only_a_nan;

  assign a_nan = op_i.compare_floats && a_i[30:23] == '1 && a_i[22:0] != '0;
  assign b_nan = op_i.compare_floats && b_i[30:23] == '1 && b_i[22:0] != '0;
  assign only_a_nan = a_nan && !b_nan;
  assign addend = op_i.add_b ? b_i ^ {32{op_i.invert_b}} : '0;

  always_ff @(posedge clk_i) begin
    {carry_q, sum_q} <= {1'b0, a_i} + {1'b0, addend} + 33'(op_i.carry);
    unique case (op_i.bitwise)
      LOGIC_AND: bitwise_q <= a_i & b_i;
      LOGIC_OR:  bitwise_q <= a_i | b_i;
      LOGIC_XOR: bitwise_q <= a_i ^ b_i;
      LOGIC_B:   bitwise_q <= b_i;
    endcase
    reversed_q <= (op_i.compare_signed && a_i[31] != b_i[31]) ||
        (op_i.compare_floats && a_i[31] && b_i[31]);
    equal_q <= a_i == b_i;
    takes_a_q <= (op_i.if_c && c_i != '0) || (b_nan && !a_nan);
    {if_less_q, if_equal_q, if_greater_q} <=
        {op_i.if_less && !only_a_nan, op_i.if_equal, op_i.if_greater && !only_a_nan};
    result_q <= op_i.result;
  end

  // a - b borrows (has no carry) if a < b as unsigned numbers. For signed numbers whose signs
  // differ, and for two negative floats, the order is the opposite.
  assign less = carry_q == reversed_q;
  assign condition_o = takes_a_q || (equal_q ? if_equal_q : less ? if_less_q : if_greater_q);

  always_comb
    unique case (result_q)
      ALU_SUM:       result_o = sum_q;
      ALU_NOT_SUM:   result_o = ~sum_q;
      ALU_LOGIC:     result_o = bitwise_q;
      ALU_CONDITION: result_o = 32'(condition_o);
    endcase
endmodule

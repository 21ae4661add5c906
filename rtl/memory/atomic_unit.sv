// The second half of an atomic. The first pass loads the leader's word into lane 0's path as well.
// Six cycles later this unit borrows that path for a store. The issue queue lets no other memory
// instruction in between, so one register for each thing is enough.
module atomic_unit
  import config_pkg::*;
  import core_pkg::*;
(
    input  logic       clk_i,
    // X1
    input  logic       valid_i,
    input  logic [3:0] fn_i,
    input  word_t      operand_i,
    input  word_t      expected_i,
    // X6
    input  logic       served_i,
    // X9, which is X3 of the store
    input  word_t      old_i,
    output logic       borrows_o,
    // X4 of the store
    output word_t      new_o,
    output logic       write_o
);
  word_t operand_q, expected_q, operand, expected, result;
  logic [3:0] fn_q, fn;
  logic writes;

  always_ff @(posedge clk_i) begin
    if (valid_i) {fn_q, operand_q, expected_q} <= {fn_i, operand_i, expected_i};
    new_o   <= result;
    write_o <= borrows_o && writes;
  end

  // The next atomic's operands may arrive a cycle before these are used.
  delay #(68) hold_operands (clk_i, {fn_q, operand_q, expected_q}, {fn, operand, expected});
  delay #(1, 3) hold_served (clk_i, served_i, borrows_o);

  atomic_alu alu (
      .fn_i(fn),
      .old_i,
      .operand_i(operand),
      .expected_i(expected),
      .new_o(result),
      .write_o(writes)
  );
endmodule

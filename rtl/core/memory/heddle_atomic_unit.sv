// The second half of an atomic other than `atom.add`. The first transaction loads the leader's word into
// lane 0's path as well. Six cycles later this unit borrows that path for a store. The issue queue
// lets only more of these in between, and one that may want the same word is not served.
module heddle_atomic_unit
  import heddle_config_pkg::*;
  import heddle_core_pkg::*;
  import heddle_memory_pkg::*;
(
    input  logic       clk_i,
    // X1
    input  logic [3:0] fn_i,
    input  word_t      operand_i,
    input  word_t      expected_i,
    // X3
    input  bank_address_t      bank_address_i,
    // X5
    output logic       collides_o,
    // X6
    input  logic       served_i,
    // X9, which is X3 of the store
    input  word_t      old_i,
    output logic       borrows_o,
    output bank_address_t      bank_address_o,
    // X4 of the store
    output word_t      new_o,
    output logic       write_o
);
  localparam int unsigned GAP = ATOMIC_CYCLES - 1;

  // Element n is of the instruction that is n cycles ahead of the one in X4, or for `served`, X6.
  bank_address_t [GAP-1:0] bank_addresses_q;
  logic [GAP-2:1] served_q;
  logic [GAP-1:2] same_q;

  always_ff @(posedge clk_i) begin
    bank_addresses_q  <= {bank_addresses_q[GAP-2:0], bank_address_i};
    served_q <= {served_q[GAP-3:1], served_i};
    for (int n = 2; n < GAP; n++) same_q[n] <= bank_addresses_q[n] == bank_addresses_q[0];
  end

  assign collides_o = (same_q & served_q) != '0;
  assign borrows_o = served_q[3];
  assign bank_address_o = bank_addresses_q[GAP-1];

  word_t operand, expected, result;
  logic [3:0] fn;
  logic writes;

  heddle_delay #(.WIDTH(68), .CYCLES(8)) hold_operands (
      .clk_i, .d_i({fn_i, operand_i, expected_i}), .q_o({fn, operand, expected})
  );

  heddle_atomic_alu alu (
      .fn_i(fn),
      .old_i,
      .operand_i(operand),
      .expected_i(expected),
      .new_o(result),
      .write_o(writes)
  );

  always_ff @(posedge clk_i) begin
    new_o   <= result;
    write_o <= borrows_o && writes;
  end
endmodule

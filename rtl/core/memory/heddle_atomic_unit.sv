// The second half of an atomic other than `atom.add`. Such an atomic serves one lane at a time. Its
// transaction loads the leader's word, into lane 0's path as well as the leader's. When the word is
// back, in WORD_STAGE, this unit works out the new value and borrows lane 0's path to store it.
//
// The issue queue must let only other such atomics go in between, and leave the store's cycle free.
// One of them that may want the same word collides: it is not served, and replays.
module heddle_atomic_unit
  import heddle_config_pkg::*;
  import heddle_core_pkg::*;
  import heddle_memory_pkg::*;
(
    input  logic          clk_i,
    // X1
    input  logic [3:0]    fn_i,
    input  word_t         operand_i,
    input  word_t         expected_i,
    // X3
    input  bank_address_t bank_address_i,
    // X5
    output logic          collides_o,
    // X6
    input  logic          served_i,
    // X9, which is X3 of the store
    input  word_t         old_i,
    output logic          borrows_o,
    output bank_address_t bank_address_o,
    // X4 of the store
    output word_t         new_o,
    output logic          write_o
);
  localparam int unsigned GAP = ATOMIC_CYCLES - 1;  // From the load to the store, in any stage

  // The atomics that are under way. bank_addresses_q[n] is of the micro-op n cycles ahead of the
  // one in X4, and served_q[n] of the one n cycles ahead of X6. same_q[n] says that the micro-op in
  // X5 wants the same bank address as the one n cycles ahead of it. Its bit 1 is not needed, as the
  // issue queue never sends atomics in adjacent cycles.
  bank_address_t [GAP-1:0] bank_addresses_q;
  logic [GAP-2:1] served_q;
  logic [GAP-1:2] same_q;

  always_ff @(posedge clk_i) begin
    bank_addresses_q  <= {bank_addresses_q[GAP-2:0], bank_address_i};
    served_q <= {served_q[GAP-3:1], served_i};
    for (int n = 2; n < GAP; n++) same_q[n] <= bank_addresses_q[n] == bank_addresses_q[0];
  end

  // X6 is one stage ahead of X5, so same_q[n] and served_q[n - 1] are of the same atomic.
  assign collides_o = (same_q & served_q) != '0;
  assign borrows_o = served_q[WORD_STAGE-BANK_STAGE];
  assign bank_address_o = bank_addresses_q[GAP-1];

  word_t operand, expected, result;
  logic [3:0] fn;
  logic writes;

  heddle_delay #(.WIDTH($bits({fn, operand, expected})), .CYCLES(WORD_STAGE - 1)) delay_operands (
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

`ifdef HEDDLE_ASSERTIONS
  always_ff @(posedge clk_i) begin
    if (served_i) atomics_are_never_adjacent: assert (!served_q[1]);
    if (served_i) colliding_atomic_is_not_served: assert (!$past(collides_o));
  end
`endif
endmodule

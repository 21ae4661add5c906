// Does `atom.add` for one bank, so that many lanes can add in one transaction. The transaction
// reads the old word, and two cycles later this takes the bank's port to write the sum. The issue
// queue must keep other accesses away for ADD_CYCLES.
module heddle_bank_adder
  import heddle_core_pkg::*;
  import heddle_memory_pkg::*;
(
    input  logic       clk_i,
    // X6
    input  logic       adds_i,
    input  row_t       row_i,
    input  logic [3:0] write_i,
    input  word_t      store_i,
    // X7
    input  word_t      load_i,
    // The bank's port: the transaction in X6, or else the sum of the one in X8
    output row_t       row_o,
    output logic [3:0] write_o,
    output word_t      store_o
);
  logic writes_sum;
  row_t row;
  word_t operand, old_q;

  heddle_delay #(.WIDTH(1 + $bits(row_t) + 32), .CYCLES(ADD_CYCLES - 1)) delay (
      .clk_i, .d_i({adds_i, row_i, store_i}), .q_o({writes_sum, row, operand})
  );

  always_ff @(posedge clk_i) old_q <= load_i;

  assign row_o = writes_sum ? row : row_i;
  assign write_o = writes_sum ? '1 : write_i;
  assign store_o = writes_sum ? old_q + operand : store_i;

  if (ADD_CYCLES != 3) begin : g_bad_latency
    $error("the adder has one register between its read and its write, so ADD_CYCLES is 3");
  end

`ifdef HEDDLE_ASSERTIONS
  always_ff @(posedge clk_i) begin
    if (writes_sum) sum_has_the_port_to_itself: assert (write_i == '0 && !adds_i);
  end
`endif
endmodule

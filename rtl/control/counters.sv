// The performance counters. They are never cleared: the host subtracts two readings.
//
// Only the low bits of a counter are flip-flops. The whole of it is a word of a RAM, which a sweep
// brings up to date, one counter a cycle, before the low bits can come round again. So all counters
// share one long adder, and the host reads a counter as the sweep goes by.
module counters
  import core_pkg::*;
(
    input  logic                  clk_i,
    input  amounts_t              amounts_i,
    input  logic [COUNTER_BITS:0] word_index_i,  // Two words for each counter, the low one first
    output logic                  due_o,         // word_o is right in 2 - DEEP cycles
    output word_t                 word_o
);
  localparam int unsigned LOW_BITS = 1 + COUNTER_BITS + LANE_SHIFT;
  localparam int unsigned BITS =
      DEEP != 0 ? heddle_pkg::LIMIT_COUNTER_BITS : heddle_pkg::LIMIT_SMALL_COUNTER_BITS;

  typedef logic [COUNTER_BITS-1:0] index_t;
  typedef logic [LOW_BITS-1:0] low_t;

  typedef struct packed {
    logic [BITS-LOW_BITS-1:0] high;
    low_t                     low;
  } count_t;

  low_t low_q[2**COUNTER_BITS];
  index_t sweep_q, read_index, write_index;
  count_t read, stored, updated;
  low_t low;

  always_ff @(posedge clk_i) begin
    for (int n = 0; n < 2 ** COUNTER_BITS; n++) low_q[n] <= low_q[n] + low_t'(amounts_i[n]);
    sweep_q <= read_index;
  end

  assign read_index = sweep_q + 1'b1;
  delay #(COUNTER_BITS, DEEP) hold_index (clk_i, sweep_q, write_index);
  delay #(BITS, DEEP) hold_read (clk_i, read, stored);
  delay #(LOW_BITS, DEEP) hold_low (clk_i, low_q[sweep_q], low);

  // The low bits have wrapped if their top one has fallen.
  assign updated = '{
          high: stored.high + $bits(stored.high)'(stored.low[LOW_BITS-1] && !low[LOW_BITS-1]),
          low: low
      };

  ram #(.WIDTH(BITS), .DEPTH(2 ** COUNTER_BITS)) counts (
      .clk_i,
      .write_i(1'b1),
      .write_address_i(write_index),
      .write_data_i(updated),
      .read_address_i(read_index),
      .read_data_o(read)
  );

  assign due_o = word_index_i[COUNTER_BITS:1] == (DEEP != 0 ? sweep_q : sweep_q + index_t'(2));
  assign word_o = BITS > 32 && word_index_i[0] ? 32'(64'(stored) >> 32) : stored[31:0];
endmodule

// The performance counters. Only a reset clears them: the host subtracts two readings. A counter
// may gain up to LANES in a cycle.
//
// Only the low bits of a counter are flip-flops. The whole counter is a word of a RAM. A sweep
// visits one counter a cycle, copies its low bits, and adds 1 to the high bits if the low ones have
// wrapped. They are wide enough not to wrap twice between visits. So all counters share one long
// adder, and the host reads a counter when the sweep comes to it.
module heddle_counters
  import heddle_core_pkg::*;
(
    input  logic                  clk_i,
    input  logic                  rst_i,         // Lasts for a whole sweep
    input  logic                  rst_pulse_i,   // The start of rst_i, which starts that sweep
    input  amounts_t              amounts_i,
    input  logic [COUNTER_BITS:0] word_index_i,  // Two words for each counter, low one first
    output logic                  due_o,         // word_o follows in 2 - CONTROL_REGISTERS cycles
    output word_t                 word_o
);
  localparam int unsigned LOW_BITS = 1 + COUNTER_BITS + LANE_SHIFT;

  typedef logic [COUNTER_BITS-1:0] index_t;
  typedef logic [LOW_BITS-1:0] low_t;

  typedef struct packed {
    logic [COUNTER_WIDTH-LOW_BITS-1:0] high;
    low_t                              low;
  } count_t;

  low_t low_q[2**COUNTER_BITS];
  index_t sweep_q, read_index, write_index;
  count_t read, stored, updated;
  low_t low;

  always_ff @(posedge clk_i) begin
    for (int n = 0; n < 2 ** COUNTER_BITS; n++)
      low_q[n] <= rst_i ? '0 : low_q[n] + low_t'(amounts_i[n]);
    sweep_q <= rst_pulse_i ? '0 : read_index;
  end

  assign read_index = sweep_q + 1'b1;
  heddle_delay #(.WIDTH(COUNTER_BITS), .CYCLES(CONTROL_REGISTERS)) delay_index (
      .clk_i, .d_i(sweep_q), .q_o(write_index)
  );
  heddle_delay #(.WIDTH(COUNTER_WIDTH), .CYCLES(CONTROL_REGISTERS)) delay_read (
      .clk_i, .d_i(read), .q_o(stored)
  );
  heddle_delay #(.WIDTH(LOW_BITS), .CYCLES(CONTROL_REGISTERS)) delay_low (
      .clk_i, .d_i(low_q[sweep_q]), .q_o(low)
  );

  // The low bits have wrapped if their top one has fallen.
  assign updated = '{
          high: rst_i ? '0 :
              stored.high + $bits(stored.high)'(stored.low[LOW_BITS-1] && !low[LOW_BITS-1]),
          low: low
      };

  heddle_ram #(.WIDTH(COUNTER_WIDTH), .DEPTH(2 ** COUNTER_BITS)) counts (
      .clk_i,
      .write_i(1'b1),
      .write_address_i(write_index),
      .write_data_i(updated),
      .read_address_i(read_index),
      .read_data_o(read)
  );

  assign due_o =
      word_index_i[COUNTER_BITS:1] == (CONTROL_REGISTERS != 0 ? sweep_q : sweep_q + index_t'(2));
  assign word_o = COUNTER_WIDTH > 32 && word_index_i[0] ? 32'(64'(stored) >> 32) : stored[31:0];

`ifdef HEDDLE_ASSERTIONS
  always_ff @(posedge clk_i) if (!rst_i) begin
    // A larger amount could take the low bits all the way round between two visits of the sweep.
    gains_at_most_one_for_each_lane: assert (32'(amounts_i[sweep_q]) <= 2 ** LANE_SHIFT);
  end
`endif
endmodule

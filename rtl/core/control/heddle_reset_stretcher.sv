// Makes a reset of any length last until the pipeline has drained: rst_o is high from the cycle
// after rst_i rises until CYCLES after it falls.
//
// The pipeline's own registers have no reset, which would cost a wire to each. With the scheduler
// and the queues in reset, empty micro-ops flush them. The counters' RAM is cleared meanwhile.
module heddle_reset_stretcher
  import heddle_core_pkg::*;
(
    input  logic clk_i,
    input  logic rst_i,
    output logic rst_o
);
  localparam int unsigned CYCLES = 64;

  logic [$clog2(CYCLES):0] count_q;

  always_ff @(posedge clk_i)
    if (rst_i) count_q <= '0;
    else if (rst_o) count_q <= count_q + 1'b1;

  assign rst_o = !count_q[$clog2(CYCLES)];

  // The last thing that a micro-op can do is write its result, or store as an atomic.
  localparam int unsigned DRAIN_CYCLES =
      WAKE_TO_PICK + PICK_TO_FETCHED + QUEUE_CYCLES + ISSUE_TO_X0 + WRITE_STAGE + ATOMIC_CYCLES;
  localparam int unsigned SWEEP_CYCLES = 2 ** COUNTER_BITS + CONTROL_REGISTERS + 1;

  if (CYCLES < DRAIN_CYCLES || CYCLES < SWEEP_CYCLES) begin : g_too_short
    $error("the reset must outlast the pipeline, and a sweep of the counters");
  end
endmodule

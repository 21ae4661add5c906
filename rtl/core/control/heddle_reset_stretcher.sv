// Makes a reset of any length last until the pipeline has drained.
//
// The pipeline's own registers have no reset, which would cost a wire to each. With the scheduler and
// the queues held in reset, empty micro-ops flush them, and the counters' RAM is swept meanwhile.
module heddle_reset_stretcher (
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
endmodule

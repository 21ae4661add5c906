// The SDRAM's timer runs out 200 us after reset, and from then on at least every 7.8125 us, which
// makes 8,192 refreshes in 64 ms. A restart refreshes early. sdram_proof shows what follows from
// that, and proves the scheduler's own rules.
module refresh_timer_proof
  import heddle_config_pkg::*;
  import heddle_sdram_pkg::*;
(
    input  logic   clk_i,
    input  logic   restart_i,
    input  burst_t burst_i,
    output logic   reached_o
);
  localparam int unsigned POWER_UP = 200 * SDRAM_MHZ, PERIOD = 7812 * CLOCK_MHZ / 1000;

  logic started_q = 1'b0;
  logic [$clog2(POWER_UP+1)-1:0] left_q;

  heddle_sdram_scheduler scheduler (
      .clk_i,
      .rst_i(!started_q),
      .warm_i(1'b0),
      .restart_i,
      .ready_o(),
      .burst_i,
      .takes_o(),
      .command_o(),
      .beat_o()
  );

  always_ff @(posedge clk_i) begin
    started_q <= 1'b1;
    if (!started_q) left_q <= $bits(left_q)'(POWER_UP);
    else left_q <= left_q == '0 || restart_i ? $bits(left_q)'(PERIOD - 1) : left_q - 1'b1;
  end

  always_ff @(posedge clk_i) if (started_q) begin
    timer_runs_out_on_time: assert (scheduler.timer_q == left_q);
  end

  assign reached_o = started_q && 32'(left_q) == PERIOD - 2;
endmodule

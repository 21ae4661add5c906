// Moves lines between the cache and the SDRAM, in the order of the misses, and wakes their warps.
//
// A warp that found its line reserved has nothing to move. It queues all the same, and so wakes
// just after the line has come.
module cache_refill
  import config_pkg::*;
  import core_pkg::*;
  import memory_pkg::*;
(
    input  logic      clk_i,
    input  logic      rst_i,
    input  logic      queue_i,
    input  logic      sleeps_i,   // It is a miss, and not the sweeper's work
    input  warp_t     warp_i,
    input  refill_t   refill_i,
    output warp_set_t wake_o,
    output logic      backlog_o,  // The SDRAM has not yet taken every refill
    output logic      idle_o,

    output burst_t    burst_o,
    input  logic      accepted_i,
    input  logic      finished_i  // The last beat of a DATA_FINAL burst
);
  // Each warp may have a miss here. The sweeper adds at most one job that the SDRAM has not taken,
  // for which `job_q` gives room, and a few that it has not finished.
  localparam int unsigned JOBS = larger(WARPS, 2), SLEEPERS = larger(2 * WARPS, 16);

  logic has_work, waiting, advances, working_q, evicted_q, evicting, ends;
  refill_t next_job, job_q;

  assign has_work = refill_i.evict || refill_i.fill;

  fifo #($bits(refill_t), JOBS) jobs (
      .clk_i,
      .rst_i,
      .push_i (queue_i && has_work),
      .data_i (refill_i),
      .pop_i  (advances && waiting),
      .valid_o(waiting),
      .head_o (next_job)
  );

  assign advances  = !working_q || (accepted_i && ends);
  assign backlog_o = waiting || working_q;

  assign evicting = job_q.evict && !evicted_q;
  assign ends = !evicting || !job_q.fill;
  assign burst_o = '{
          valid: working_q,
          write: evicting,
          client: ends ? CLIENT_DATA_FINAL : CLIENT_DATA,
          place: job_q.place,
          address: {evicting ? job_q.old_line : job_q.new_line, LINE_SHIFT'(0)},
          last: beat_index_t'(LANES - 1)
      };

  logic sleeping, has_warp, waits_for_job, wakes;
  logic [$clog2(SLEEPERS):0] finished_q;  // Jobs that are done but whose warps still sleep
  warp_t sleeper;

  fifo #(2 + WARP_BITS, SLEEPERS) sleepers (
      .clk_i,
      .rst_i,
      .push_i (queue_i),
      .data_i ({sleeps_i, has_work, warp_i}),
      .pop_i  (wakes),
      .valid_o(sleeping),
      .head_o ({has_warp, waits_for_job, sleeper})
  );

  assign wakes  = sleeping && (!waits_for_job || finished_q != '0);
  assign idle_o = !sleeping;

  always_ff @(posedge clk_i) begin
    if (advances) {working_q, job_q} <= {waiting, next_job};
    if (accepted_i) evicted_q <= !ends;
    finished_q <= finished_q + $bits(finished_q)'(finished_i) -
        $bits(finished_q)'(wakes && waits_for_job);
    wake_o <= warp_set_t'(wakes && has_warp) << sleeper;
    if (rst_i) {working_q, evicted_q, finished_q} <= '0;
  end
endmodule

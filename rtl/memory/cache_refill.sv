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
    input  logic      miss_i,
    input  warp_t     warp_i,
    input  refill_t   refill_i,
    output warp_set_t wake_o,
    output logic      backlog_o,  // The SDRAM has not yet taken every refill
    output logic      idle_o,

    output burst_t    burst_o,
    input  logic      accepted_i,
    input  logic      finished_i  // The last beat of a DATA_FINAL burst
);
  // One entry for each warp, or enough to keep the SDRAM busy during the final flush.
  localparam int unsigned DEPTH = larger(WARPS, 16);

  logic has_work, evicted_q, evicting, ends;
  refill_t job;

  assign has_work = refill_i.evict || refill_i.fill;

  fifo #($bits(refill_t), DEPTH) jobs (
      .clk_i,
      .rst_i,
      .push_i (miss_i && has_work),
      .data_i (refill_i),
      .pop_i  (accepted_i && ends),
      .valid_o(backlog_o),
      .head_o (job)
  );

  assign evicting = job.evict && !evicted_q;
  assign ends = !evicting || !job.fill;
  assign burst_o = '{
          valid: backlog_o,
          write: evicting,
          client: ends ? CLIENT_DATA_FINAL : CLIENT_DATA,
          place: job.place,
          address: {evicting ? job.old_line : job.new_line, LINE_SHIFT'(0)},
          last: beat_index_t'(LANES - 1)
      };

  logic sleeping, waits_for_job, wakes;
  logic [$clog2(DEPTH):0] finished_q;  // Jobs that are done but whose warps still sleep
  warp_t sleeper;

  fifo #(1 + WARP_BITS, DEPTH) sleepers (
      .clk_i,
      .rst_i,
      .push_i (miss_i),
      .data_i ({has_work, warp_i}),
      .pop_i  (wakes),
      .valid_o(sleeping),
      .head_o ({waits_for_job, sleeper})
  );

  assign wakes  = sleeping && (!waits_for_job || finished_q != '0);
  assign idle_o = !sleeping;

  always_ff @(posedge clk_i) begin
    if (accepted_i) evicted_q <= !ends;
    finished_q <= finished_q + $bits(finished_q)'(finished_i) -
        $bits(finished_q)'(wakes && waits_for_job);
    wake_o <= warp_set_t'(wakes) << sleeper;
    if (rst_i) begin
      evicted_q  <= 1'b0;
      finished_q <= '0;
    end
  end
endmodule

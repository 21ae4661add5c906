// Moves lines between the cache and the memory, in the order of the misses, and wakes their warps.
// It takes a miss in any cycle, in MISS_STAGE, and waits for the memory as long as that takes.
//
// A warp can also miss because its line, or the way that it would replace, is reserved for another
// warp. It then has nothing to move. It queues all the same, so that it wakes just after the other
// warp's line has come.
module heddle_cache_refill
  import heddle_config_pkg::*;
  import heddle_core_pkg::*;
  import heddle_memory_pkg::*;
(
    input  logic      clk_i,
    input  logic      rst_i,
    input  logic      queue_i,
    input  logic      sleeps_i,   // It is a miss, and not the sweeper's work
    input  warp_t     warp_i,
    input  refill_t   refill_i,
    output warp_set_t wake_o,
    output logic      backlog_o,  // The memory port has not yet taken every refill
    output logic      idle_o,

    input  logic      fill_i,     // A fill has the banks' line port, so no old line is read
    output transfer_t transfer_o,
    input  logic      accepted_i,
    input  logic      finished_i  // The last transfer of a refill has been answered
);
  // The queues cannot overflow. Each warp has at most one miss here. The sweeper adds at most one
  // job that the memory port has not taken, for which job_q makes room. It also adds an entry to
  // `sleepers` for each of its write-backs that the memory has not yet answered.
  localparam int unsigned JOBS = larger(WARPS, 2);
  localparam int unsigned SLEEPERS = 2 ** $clog2(WARPS + MAX_REQUESTS + 2);

  // A line may not be written back at once. An atomic that is just ahead of the miss can still
  // store to the old line while the miss is in LAST_STORE_STAGE (X11). The banks must read the line
  // after that, so a write-back is offered only when its job has been here for SETTLE_CYCLES.
  localparam int unsigned JOB_STAGE = MISS_STAGE + 2;  // Through the queue, and into job_q
  localparam int unsigned LAST_STORE_STAGE = BANK_STAGE + (ATOMIC_CYCLES - 1) - 1;
  localparam int unsigned SETTLE_CYCLES = LAST_STORE_STAGE + LINE_READ_CYCLES - JOB_STAGE;

  logic [SETTLE_CYCLES-1:0] settled_q;  // Bit n: the job has been there for more than n cycles
  logic [LINE_READ_CYCLES-1:0] filled_q;  // Bit n: fill_i was high n + 1 cycles ago
  logic has_work, waiting, advances, working_q, evicted_q, evicting, ends;
  refill_t next_job, job_q;

  assign has_work = refill_i.evict || refill_i.fill;

  heddle_fifo #(.WIDTH($bits(refill_t)), .DEPTH(JOBS)) jobs (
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
  assign transfer_o = '{
          valid: working_q &&
              (!evicting || (settled_q[SETTLE_CYCLES-1] && !filled_q[LINE_READ_CYCLES-1])),
          write: evicting,
          ends_refill: ends,
          set_way: job_q.set_way,
          line: evicting ? job_q.old_line : job_q.new_line
      };

  logic sleeping, has_warp, waits_for_job, wakes;
  logic [$clog2(SLEEPERS):0] finished_q;  // Jobs that are done but whose warps still sleep
  warp_t sleeper;

  heddle_fifo #(.WIDTH(2 + WARP_BITS), .DEPTH(SLEEPERS)) sleepers (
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
    settled_q <= advances ? '0 : {settled_q[SETTLE_CYCLES-2:0], 1'b1};
    filled_q <= {filled_q[LINE_READ_CYCLES-2:0], fill_i};
    if (accepted_i) evicted_q <= !ends;
    finished_q <= finished_q + $bits(finished_q)'(finished_i) -
        $bits(finished_q)'(wakes && waits_for_job);
    wake_o <= warp_set_t'(wakes && has_warp) << sleeper;
    if (rst_i) {working_q, evicted_q, finished_q} <= '0;
  end

`ifdef HEDDLE_ASSERTIONS
  warp_set_t asleep_q;

  always_ff @(posedge clk_i)
    asleep_q <= rst_i ? '0 : asleep_q & ~wake_o | warp_set_t'(queue_i && sleeps_i) << warp_i;

  always_ff @(posedge clk_i) if (!rst_i) begin
    if (queue_i && sleeps_i) warp_has_one_miss_at_a_time: assert (!asleep_q[warp_i]);
    if (accepted_i) only_an_offer_is_accepted: assert (transfer_o.valid);
    if (finished_i) only_a_queued_job_finishes: assert (sleeping);
  end
`endif
endmodule

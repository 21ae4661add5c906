// The data cache's control: directory, refills and sweeps. The lines themselves are in
// heddle_banks. A lookup hits in X5 or misses in X6. A warp that missed must sleep until wake_o
// names it, and then replay its access. start_i and flush_i need a pipeline without loads and
// stores.
module heddle_data_cache
  import heddle_config_pkg::*;
  import heddle_core_pkg::*;
  import heddle_memory_pkg::*;
(
    input  logic      clk_i,
    input  logic      rst_i,
    input  logic      start_i,
    input  logic      flush_i,
    output logic      busy_o,
    // X2
    input  logic      spare_i,  // This micro-op leaves the tags free
    // X3
    input  logic      reads_i,
    input  logic      writes_i,
    input  warp_t     warp_i,
    input  line_t     line_i,
    // X4
    input  logic      valid_i,
    // X5
    output logic      hit_o,
    output set_way_t  set_way_o,
    // X6
    input  logic      whole_line_i,  // A store covers the line
    output logic      claims_o,      // The line was not fetched, and this is its first store
    output logic      miss_o,

    output warp_set_t wake_o,
    input  logic      fill_i,
    output transfer_t transfer_o,
    input  logic      accepted_i,
    input  logic      finished_i
);
  logic sweeping, clear, probe, clean, evicts, backlog, idle, lists, lists_q, queues_q, sleeps_q;
  set_t sweep_set;
  refill_t refill, refill_q;
  warp_t warp;

  heddle_delay #(.WIDTH(WARP_BITS), .CYCLES(MISS_STAGE - MATCH_STAGE)) delay_warp (
      .clk_i, .d_i(warp_i), .q_o(warp)
  );

  // Whether a store covers its line is known only after the tags have decided. So it is noted when
  // the store misses, and goes with its replay.
  logic covered[WARPS], whole_line_q;

  always_ff @(posedge clk_i) begin
    whole_line_q <= whole_line_i;
    if (sleeps_q) covered[warp] <= whole_line_q;
  end

  heddle_cache_tags lookup (
      .clk_i,
      .valid_i,
      .reads_i,
      .writes_i,
      .covers_i(covered[warp_i]),
      .warp_i,
      .line_i,
      .hit_o,
      .set_way_o,
      .miss_o,
      .refill_o(refill),
      .claims_o,
      .lists_o(lists),
      .clear_i(clear),
      .probe_i(probe),
      .sweep_set_i(sweep_set),
      .clean_o(clean),
      .evicts_o(evicts)
  );

  heddle_cache_sweeper sweeper (
      .clk_i,
      .rst_i,
      .start_i,
      .flush_i,
      .backlog_i(backlog || queues_q || evicts),
      .busy_o(sweeping),
      .spare_i,
      .clear_o(clear),
      .probe_o(probe),
      .set_o(sweep_set),
      .clean_i(clean),
      .evicts_i(evicts),
      .miss_i(miss_o),
      .lists_i(lists_q),
      .whole_line_i(whole_line_q),
      .stored_set_i(refill_q.set_way.index)
  );

  always_ff @(posedge clk_i) begin
    queues_q <= miss_o || evicts;
    sleeps_q <= miss_o;
    lists_q <= lists;
    refill_q <= refill;
  end

  heddle_cache_refill refills (
      .clk_i,
      .rst_i,
      .queue_i(queues_q),
      .sleeps_i(sleeps_q),
      .warp_i(warp),
      .refill_i(refill_q),
      .wake_o,
      .backlog_o(backlog),
      .idle_o(idle),
      .fill_i,
      .transfer_o,
      .accepted_i,
      .finished_i
  );

  assign busy_o = sweeping || queues_q || !idle;

`ifdef HEDDLE_ASSERTIONS
  always_ff @(posedge clk_i) if (!rst_i) begin
    one_job_a_cycle: assert (!(miss_o && evicts));
    if (miss_o) only_a_lookup_misses: assert ($past(valid_i, 2) && !$past(hit_o));
  end
`endif
endmodule

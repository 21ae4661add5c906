// Says what each counter gains in a cycle, 2 * CONTROL_REGISTERS cycles after COMMIT_STAGE.
// docs/guide/profiling.md explains the counters.
//
// Every cycle of a launch has one cause, and adds 1 to `instructions` or to exactly one `stall`
// counter. The micro-op that commits decides which. If there is none, the cause is the reason that
// no warp was picked.
module heddle_events
  import heddle_config_pkg::*;
  import heddle_pkg::*;
  import heddle_core_pkg::*;
(
    input  logic        clk_i,
    input  logic        counting_i,    // The cycle is one of the launch's
    input  logic        pause_i,
    input  logic        dispatching_i,
    input  logic        at_barrier_i,  // A warp waits for the rest of its group
    input  logic        memory_busy_i,
    // verilator lint_off UNUSEDSIGNAL
    input  uop_status_t uop_status_i,
    input  traffic_t    traffic_i,
    // verilator lint_on UNUSEDSIGNAL
    output amounts_t    amounts_o
);
  // An empty commit stage means that no warp was picked PICK_TO_COMMIT cycles ago, so the reasons
  // are delayed by that much. A core without a cache saves these registers, as its reasons seldom
  // change within so short a time.
  localparam int unsigned CAUSE_DELAY = HAS_CACHE ? PICK_TO_COMMIT : 0;

  logic counting, pause, dispatching, at_barrier, waits_for_memory;
  uop_status_t uop_status;
  traffic_t traffic;

  heddle_delay #(.WIDTH(2 + $bits(uop_status_t)), .CYCLES(CONTROL_REGISTERS)) delay_status (
      .clk_i, .d_i({counting_i, pause_i, uop_status_i}), .q_o({counting, pause, uop_status})
  );
  heddle_delay #(.WIDTH($bits(traffic_t)), .CYCLES(2 * CONTROL_REGISTERS)) delay_traffic (
      .clk_i, .d_i(traffic_i), .q_o(traffic)
  );
  heddle_delay #(.WIDTH(3), .CYCLES(CAUSE_DELAY)) delay_causes (
      .clk_i,
      .d_i({dispatching_i, at_barrier_i, memory_busy_i && !pause_i}),
      .q_o({dispatching, at_barrier, waits_for_memory})
  );

  typedef logic [$clog2(LIMIT_COUNTERS)-1:0] counter_t;
  counter_t cause;

  always_comb
    if (!uop_status.valid) begin
      if (uop_status.unit_busy) cause = counter_t'(COUNTER_STALL_UNIT);
      else if (pause) cause = counter_t'(COUNTER_STALL_LAUNCH);
      else if (waits_for_memory) cause = counter_t'(COUNTER_STALL_MEMORY);
      else if (dispatching) cause = counter_t'(COUNTER_STALL_LAUNCH);
      else if (at_barrier) cause = counter_t'(COUNTER_STALL_BARRIER);
      else cause = counter_t'(COUNTER_STALL_LATENCY);
    end else if (uop_status.unfetched) cause = counter_t'(COUNTER_STALL_FETCH);
    else if (!uop_status.has_lanes) cause = counter_t'(COUNTER_STALL_DIVERGENCE);
    else if (!uop_status.unfinished) cause = counter_t'(COUNTER_INSTRUCTIONS);
    else if (uop_status.missed) cause = counter_t'(COUNTER_STALL_MISS);
    else if (HAS_CACHE && uop_status.completed == '0) cause = counter_t'(COUNTER_STALL_RETRY);
    else if (uop_status.in_banks) cause = counter_t'(COUNTER_STALL_CONFLICT);
    else cause = counter_t'(COUNTER_STALL_REPLAY);

  // verilator lint_off UNUSEDSIGNAL
  amount_t [LIMIT_COUNTERS-1:0] amounts;  // A small core keeps only the first few
  // verilator lint_on UNUSEDSIGNAL

  always_comb begin
    for (int n = 0; n < LIMIT_COUNTERS; n++)
      amounts[n] = amount_t'(counting && cause == counter_t'(n));
    amounts[COUNTER_LANES] = counting ? amount_t'($countones(uop_status.completed)) : '0;
    amounts[COUNTER_CACHE_HITS] = amount_t'(counting && uop_status.hit);
    amounts[COUNTER_WORDS_READ] = traffic.read ? amount_t'(LANES) : '0;
    amounts[COUNTER_WORDS_WRITTEN] = traffic.written ? amount_t'(LANES) : '0;
  end

  heddle_delay #(.WIDTH($bits(amounts_t)), .CYCLES(CONTROL_REGISTERS)) delay_amounts (
      .clk_i, .d_i($bits(amounts_t)'(amounts)), .q_o(amounts_o)
  );

`ifdef HEDDLE_ASSERTIONS
  logic [11:0] causes;

  assign causes = {
    amounts[COUNTER_INSTRUCTIONS][0], amounts[COUNTER_STALL_LAUNCH][0],
    amounts[COUNTER_STALL_BARRIER][0], amounts[COUNTER_STALL_LATENCY][0],
    amounts[COUNTER_STALL_FETCH][0], amounts[COUNTER_STALL_DIVERGENCE][0],
    amounts[COUNTER_STALL_REPLAY][0], amounts[COUNTER_STALL_UNIT][0],
    amounts[COUNTER_STALL_MEMORY][0], amounts[COUNTER_STALL_MISS][0],
    amounts[COUNTER_STALL_RETRY][0], amounts[COUNTER_STALL_CONFLICT][0]
  };

  always_ff @(posedge clk_i) if (counting) begin
    cycle_has_one_cause: assert ($onehot(causes));
    cause_has_a_counter: assert (32'(cause) < 2 ** COUNTER_BITS);
    if (uop_status.completed != '0) only_a_uop_completes_lanes: assert (uop_status.valid);
  end
`endif
endmodule

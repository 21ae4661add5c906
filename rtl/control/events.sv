// Says what each counter gains in a cycle. docs/profiling.md explains the counters.
//
// Every cycle of a launch adds 1 to `instructions` or to exactly one `stall` counter. That goes by
// the trip that is at Commit, or if there is none, by why no warp was there to make it.
module events
  import config_pkg::*;
  import heddle_pkg::*;
  import core_pkg::*;
(
    input  logic     clk_i,
    input  logic     counting_i,     // The cycle is one of the launch's
    input  logic     hold_i,
    input  logic     dispatching_i,
    input  logic     meeting_i,      // A warp waits for the rest of its group
    input  logic     memory_busy_i,
    // verilator lint_off UNUSEDSIGNAL
    input  trip_t    trip_i,
    input  traffic_t traffic_i,
    // verilator lint_on UNUSEDSIGNAL
    output amounts_t amounts_o
);
  // A gap in the pipeline is blamed on how things stood when no warp was picked.
  localparam int unsigned PICK_TO_COMMIT = DEEP * 16;

  logic counting, hold, dispatching, meeting, waits_for_memory;
  trip_t trip;
  traffic_t traffic;

  delay #(2 + $bits(trip_t), DEEP) hold_trip (
      clk_i, {counting_i, hold_i, trip_i}, {counting, hold, trip}
  );
  delay #($bits(traffic_t), 2 * DEEP) hold_traffic (clk_i, traffic_i, traffic);
  delay #(3, PICK_TO_COMMIT) hold_causes (
      clk_i,
      {dispatching_i, meeting_i, memory_busy_i && !hold_i},
      {dispatching, meeting, waits_for_memory}
  );

  typedef logic [$clog2(LIMIT_COUNTERS)-1:0] counter_t;
  counter_t cause;

  always_comb
    if (!trip.valid) begin
      if (trip.unit_busy) cause = counter_t'(COUNTER_STALL_UNIT);
      else if (hold) cause = counter_t'(COUNTER_STALL_LAUNCH);
      else if (waits_for_memory) cause = counter_t'(COUNTER_STALL_MEMORY);
      else if (dispatching) cause = counter_t'(COUNTER_STALL_LAUNCH);
      else if (meeting) cause = counter_t'(COUNTER_STALL_BARRIER);
      else cause = counter_t'(COUNTER_STALL_LATENCY);
    end else if (trip.unfetched) cause = counter_t'(COUNTER_STALL_FETCH);
    else if (!trip.has_lanes) cause = counter_t'(COUNTER_STALL_DIVERGENCE);
    else if (!trip.unfinished) cause = counter_t'(COUNTER_INSTRUCTIONS);
    else if (trip.missed) cause = counter_t'(COUNTER_STALL_MISS);
    else if (DEEP != 0 && trip.completed == '0) cause = counter_t'(COUNTER_STALL_RETRY);
    else if (trip.in_banks) cause = counter_t'(COUNTER_STALL_CONFLICT);
    else cause = counter_t'(COUNTER_STALL_REPLAY);

  // verilator lint_off UNUSEDSIGNAL
  amount_t [LIMIT_COUNTERS-1:0] amounts;  // A small core keeps only the first few
  // verilator lint_on UNUSEDSIGNAL

  always_comb begin
    for (int n = 0; n < LIMIT_COUNTERS; n++)
      amounts[n] = amount_t'(counting && cause == counter_t'(n));
    amounts[COUNTER_LANES] = counting ? amount_t'($countones(trip.completed)) : '0;
    amounts[COUNTER_CACHE_HITS] = amount_t'(counting && trip.hit);
    amounts[COUNTER_WORDS_READ] = amount_t'(traffic.read);
    amounts[COUNTER_WORDS_WRITTEN] = amount_t'(traffic.written);
  end

  delay #($bits(amounts_t), DEEP) hold_amounts (clk_i, $bits(amounts_t)'(amounts), amounts_o);
endmodule

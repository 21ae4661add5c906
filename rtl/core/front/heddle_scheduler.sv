// Picks one ready warp a cycle, WAKE_TO_PICK cycles after it was woken at the soonest. A picked
// warp sleeps until it is woken again, and only a sleeping warp may be woken. That is what keeps a
// warp to one micro-op in flight.
//
// The configuration's `scheduler` chooses the policy. None may starve a warp for ever, since the
// instruction cache waits for the warp that missed.
module heddle_scheduler
  import heddle_config_pkg::*;
  import heddle_pkg::*;
  import heddle_core_pkg::*;
(
    input  logic      clk_i,
    input  logic      run_i,            // While low, every warp is forgotten
    input  logic      pause_i,          // While high, no new batch starts
    input  warp_set_t blocked_warps_i,  // These warps wait for a later batch
    input  warp_set_t wake_i,
    // verilator lint_off UNUSEDSIGNAL
    input  logic      upper_first_i,
    // verilator lint_on UNUSEDSIGNAL
    output logic      valid_o,
    output warp_t     warp_o
);
  warp_set_t picked_q;

  function automatic warp_set_t lowest(warp_set_t warps);
    return warps & ~(warps - 1'b1);
  endfunction

  // Whether two or more warps are in the set. Testing `warps & (warps - 1)` would wait for a carry
  // chain; this tree of halves is faster.
  function automatic logic several(warp_set_t warps);
    warp_set_t any = warps, many = '0;
    for (int half = WARPS / 2; half > 0; half /= 2) begin
      many |= many >> half | (any & any >> half);
      any |= any >> half;
    end
    return many[0];
  endfunction

  if (SCHEDULER == SCHEDULER_BATCH) begin : g_batch
    // The ready warps are taken as a batch and served lowest first; warps that wake meanwhile wait
    // for the next batch. That is fair, and needs no rotating pointer. With a cache, each half of
    // the warps has a batch of its own, and heddle_warp_priority says which half defers to the
    // other.
    localparam int unsigned SIZE = WARPS / PRIORITY_SETS;
    logic [PRIORITY_SETS-1:0] has_batch;

    // One half can fill the pipeline by itself. The other gets one contested pick in 8, so that it
    // can make its loads meanwhile. With none, the integer matrix product takes 37% longer; with one
    // in 4 or in 16, about 1%.
    logic [2:0] contests_q;
    logic contested, upper_goes_q;

    assign contested = PRIORITY_SETS > 1 && has_batch == '1;

    always_ff @(posedge clk_i) begin
      if (contested) contests_q <= contests_q + 1'b1;
      if (!run_i) contests_q <= '0;
      upper_goes_q <= upper_first_i != (contested && contests_q == '0);
    end

    for (genvar half = 0; half < PRIORITY_SETS; half++) begin : g_half
      logic [SIZE-1:0] batch_q, waiting_q, rest, ready, blocked;
      logic defers;

      assign has_batch[half] = batch_q != '0;
      assign defers = contested && upper_goes_q != half[0];
      assign rest = batch_q & (batch_q - 1'b1);
      assign ready = waiting_q | wake_i[SIZE*half+:SIZE];
      assign blocked = blocked_warps_i[SIZE*half+:SIZE];

      always_ff @(posedge clk_i) begin
        picked_q[SIZE*half+:SIZE] <= defers ? '0 : batch_q & ~rest;
        if (!run_i) {batch_q, waiting_q} <= '0;
        else if (defers) waiting_q <= ready;
        else if (several(warp_set_t'(batch_q)) || pause_i) {batch_q, waiting_q} <= {rest, ready};
        else {batch_q, waiting_q} <= {ready & ~blocked, ready & blocked};
      end
    end
  end else begin : g_rotating
    // One warp at a time. Round robin takes the next ready warp above the last one. The other
    // policy takes the lowest ready warp, but makes every 16th pick by round robin so that none
    // starves.
    warp_set_t ready_q, above_q, candidates, next_in_turn, choice;
    logic [3:0] picks_q;
    logic rotates;

    assign candidates = pause_i ? '0 : ready_q & ~blocked_warps_i;
    assign next_in_turn = lowest((candidates & above_q) != '0 ? candidates & above_q : candidates);
    assign rotates = SCHEDULER == SCHEDULER_ROUND_ROBIN || picks_q == '0;
    assign choice = rotates ? next_in_turn : lowest(candidates);

    always_ff @(posedge clk_i) begin
      picked_q <= choice;
      ready_q  <= ready_q & ~choice | wake_i;
      if (choice != '0) picks_q <= picks_q + 1'b1;
      if (choice != '0 && rotates) above_q <= ~(choice | (choice - 1'b1));
      if (!run_i) {ready_q, above_q, picks_q} <= '0;
    end
  end

  // The warps whose number has a given bit set.
  function automatic warp_set_t having_bit(int position);
    warp_set_t warps;
    for (int w = 0; w < WARPS; w++) warps[w] = (w >> position) % 2 == 1;
    return warps;
  endfunction

  assign valid_o = picked_q != '0;
  for (genvar n = 0; n < WARP_BITS; n++) begin : g_encode
    localparam warp_set_t HAVING = having_bit(n);
    assign warp_o[n] = (picked_q & HAVING) != '0;
  end

`ifdef HEDDLE_ASSERTIONS
  warp_set_t awake_q;  // Woken, and not yet picked

  always_ff @(posedge clk_i) awake_q <= run_i ? awake_q & ~picked_q | wake_i : '0;

  always_ff @(posedge clk_i) if (run_i) begin
    picks_one_warp_a_cycle: assert ($onehot0(picked_q));
    picks_only_a_ready_warp: assert ((picked_q & ~awake_q) == '0);
    wakes_only_a_sleeping_warp: assert ((wake_i & awake_q) == '0);
  end
`endif
endmodule

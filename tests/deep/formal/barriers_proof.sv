// Follows one slot and one warp, which the solver chooses, while the other slots do anything at
// all. The warp wakes exactly when its whole group has arrived at one barrier, or a new group
// starts. Arrivals at different barriers are reported at once, and the slot is free exactly between
// groups.
module barriers_proof
  import heddle_config_pkg::*;
  import heddle_core_pkg::*;
(
    input  logic       clk_i,
    input  logic       start_i,
    input  slot_t      slot_i,
    input  warp_t      warp_i,
    input  warp_t      last_warp_i,
    input  setup_t     setup_i,
    input  arrival_t   arrival_i,
    input  pc_t        pc_i,
    input  logic       offer_i,
    input  slot_t      offer_slot_i,
    output logic [2:0] reached_o
);
  typedef enum logic [1:0] {UNUSED, FREE, RUNNING, FAULTED} state_e;

  logic started_q = 1'b0;
  state_e state_q;
  slot_t slot_q, offer_slot;
  warp_t warp_q, last_warp_q, arrived_q;
  logic is_member_q, open_q, is_exit_q, wakes_q;
  pc_t pc_q;

  // The launch's rules: set-up comes before a slot's first group, a group starts only in a free
  // slot, and only running warps arrive. A launch starts with the core at rest.
  logic start, offer, arrives, sets_up;
  setup_t setup;
  arrival_t arrival;

  assign start = start_i || !started_q;
  assign offer_slot = GROUPS > 1 ? offer_slot_i : '0;
  assign offer = offer_i && !start && (offer_slot != slot_q || state_q == FREE);

  always_comb begin
    setup = setup_i;
    arrival = arrival_i;
    if (GROUPS == 1) {setup.slot, arrival.slot} = '0;
    if (state_q inside {RUNNING, FAULTED} || offer || start) setup.valid = 1'b0;
    if (start || (arrival.slot == slot_q && state_q != RUNNING)) arrival.valid = 1'b0;
  end

  assign arrives = arrival.valid && arrival.slot == slot_q;
  assign sets_up = setup.valid && setup.slot == slot_q;

  logic diverged, taken, differs, completes, begins;
  logic [GROUPS-1:0] free;
  warp_set_t wake;
  pc_t blamed;

  heddle_barriers unit (
      .clk_i,
      .start_i(start),
      .setup_i(setup),
      .last_warp_i(last_warp_q),
      .picked_i('0),
      .picked_slot_o(),
      .arrival_i(arrival),
      .pc_i,
      .diverged_o(diverged),
      .barrier_pc_o(blamed),
      .free_o(free),
      .all_free_o(),
      .at_barrier_o(),
      .offer_i(offer),
      .offer_slot_i(offer_slot),
      .taken_o(taken),
      .wake_o(wake)
  );

  assign differs =
      arrives && open_q && (arrival.is_exit != is_exit_q || (!is_exit_q && pc_i != pc_q));
  assign completes = arrives && !differs && arrival.whole_warp && arrived_q == last_warp_q;
  assign begins = taken && offer_slot == slot_q;

  always_ff @(posedge clk_i) begin
    started_q <= 1'b1;
    wakes_q <= begins || (completes && !arrival.is_exit);
    if (setup.valid && setup.warp == warp_q) is_member_q <= sets_up;
    if (arrives && !open_q) {is_exit_q, pc_q} <= {arrival.is_exit, pc_i};
    if (arrives) begin
      open_q <= !completes;
      arrived_q <= completes ? '0 : arrived_q + warp_t'(arrival.whole_warp);
    end
    if (sets_up || (completes && arrival.is_exit)) state_q <= FREE;
    if (begins) state_q <= RUNNING;
    if (differs) state_q <= FAULTED;
    if (start) begin
      state_q <= UNUSED;
      {is_member_q, open_q, arrived_q} <= '0;
      {warp_q, last_warp_q} <= {warp_i, last_warp_i};
      slot_q <= GROUPS > 1 ? slot_i : '0;
    end
  end

  // With this, the rules follow by induction.
  logic lemma;
  assign lemma = unit.open_q[slot_q] == open_q && (!open_q || state_q == RUNNING) &&
      (GROUPS > 1 || slot_q == '0) && (!wakes_q || state_q == RUNNING) &&
      (unit.releases_q && unit.released_q == slot_q) == wakes_q &&
      (!is_member_q || (unit.present_q[warp_q] && unit.slot_of_q[warp_q] == slot_q)) &&
      (open_q ? unit.barrier_states[slot_q].warps == arrived_q &&
                unit.barrier_states[slot_q].is_exit == is_exit_q &&
                (is_exit_q || unit.barrier_states[slot_q].pc == pc_q) : arrived_q == '0);

  always_ff @(posedge clk_i) if (started_q && state_q != FAULTED) begin
    lemma_holds: assert (lemma);
    if (is_member_q) wakes_when_its_group_has_arrived: assert (wake[warp_q] == wakes_q);
    if (arrives) divergence_is_reported_at_once: assert (diverged == differs);
    if (differs) divergence_names_the_barrier: assert (blamed == (arrival.is_exit ? pc_q : pc_i));
    slot_is_free_between_groups: assert (free[slot_q] == (state_q == FREE));
  end

  assign reached_o = !started_q ? '0 : {
    differs, completes && arrival.is_exit, completes && is_member_q && last_warp_q != '0
  };
endmodule

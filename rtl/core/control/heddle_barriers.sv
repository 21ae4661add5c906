// Keeps track of the resident groups: which warps each has, and how many wait at a barrier. A
// group's warps are woken in the cycle after its last warp arrives. Only warps of a running group
// may arrive, and a group may be offered only for a free slot.
//
// The end of a kernel counts as a barrier too. When all warps have reached it, the slot is free,
// and they sleep on until the dispatcher starts the next group there.
module heddle_barriers
  import heddle_config_pkg::*;
  import heddle_core_pkg::*;
(
    input  logic              clk_i,
    input  logic              start_i,
    // verilator lint_off UNUSEDSIGNAL
    input  setup_t            setup_i,
    // verilator lint_on UNUSEDSIGNAL
    input  warp_t             last_warp_i,
    input  warp_t             picked_i,
    output slot_t             picked_slot_o,

    input  arrival_t          arrival_i,
    input  pc_t               pc_i,
    output logic              diverged_o,
    output pc_t               barrier_pc_o,  // Of a barrier that not all work-items reach

    output logic [GROUPS-1:0] free_o,
    output logic              all_free_o,
    output logic              at_barrier_o,  // A warp waits for the rest of its group
    input  logic              offer_i,
    input  slot_t             offer_slot_i,
    output logic              taken_o,
    output warp_set_t         wake_o
);
  // ---- Count the arrivals ----

  typedef struct packed {
    logic  is_exit;
    pc_t   pc;
    warp_t warps;
  } barrier_state_t;

  barrier_state_t barrier_states[GROUPS], state;
  logic [GROUPS-1:0] open_q;  // Some of the group's work-items, but not all, have arrived
  logic [GROUPS-1:0] used_q;  // The launch has set this slot up
  slot_t slot;
  warp_t arrived;
  logic open, complete;

  assign slot = GROUPS > 1 ? arrival_i.slot : '0;
  assign state = barrier_states[slot];
  assign open = open_q[slot];
  assign arrived = open ? state.warps : '0;
  assign complete = arrival_i.valid && arrival_i.whole_warp && arrived == last_warp_i;

  // All exits are the same barrier, wherever they are.
  assign diverged_o = arrival_i.valid && open &&
      (state.is_exit != arrival_i.is_exit || (!state.is_exit && state.pc != pc_i));
  assign barrier_pc_o = arrival_i.is_exit ? state.pc : pc_i;

  always_ff @(posedge clk_i)
    if (arrival_i.valid)
      barrier_states[slot] <= '{
          is_exit: arrival_i.is_exit, pc: pc_i, warps: arrived + warp_t'(arrival_i.whole_warp)
      };

  // ---- Release groups ----

  warp_set_t present_q;
  slot_t slot_of_q[WARPS], released_q;
  logic barrier_met, releases_q;

  assign barrier_met = complete && !arrival_i.is_exit;
  assign taken_o = offer_i && !arrival_i.valid;
  assign at_barrier_o = open_q != '0;
  assign all_free_o = free_o == used_q;
  assign picked_slot_o = GROUPS > 1 ? slot_of_q[picked_i] : '0;

  for (genvar w = 0; w < WARPS; w++) begin : g_warp
    assign wake_o[w] = releases_q && present_q[w] && (GROUPS == 1 || slot_of_q[w] == released_q);

    always_ff @(posedge clk_i)
      if (start_i) present_q[w] <= 1'b0;
      else if (setup_i.valid && setup_i.warp == warp_t'(w)) begin
        present_q[w] <= 1'b1;
        slot_of_q[w] <= setup_i.slot;
      end
  end

  always_ff @(posedge clk_i) begin
    releases_q <= (barrier_met && !diverged_o) || taken_o;
    released_q <= taken_o ? offer_slot_i : slot;
    if (arrival_i.valid) open_q[slot] <= !complete;
    if (complete && arrival_i.is_exit) free_o[slot] <= 1'b1;
    if (taken_o) free_o[offer_slot_i] <= 1'b0;
    if (setup_i.valid) {used_q[setup_i.slot], free_o[setup_i.slot]} <= '1;
    if (start_i) {open_q, used_q, free_o} <= '0;
  end

`ifdef HEDDLE_ASSERTIONS
  logic diverged_q;

  initial diverged_q = 1'b0;
  always @(posedge clk_i) diverged_q <= diverged_o;

  always_ff @(posedge clk_i) begin
    if (start_i) launch_starts_at_rest: assert (!arrival_i.valid && !setup_i.valid);
    one_group_is_released_at_a_time: assert (!(barrier_met && taken_o));
    if (diverged_q) diverged_group_stays_asleep: assert (wake_o == '0);
  end
`endif
endmodule

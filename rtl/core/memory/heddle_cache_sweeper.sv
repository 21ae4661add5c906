// Empties the data cache before a launch, and writes its dirty lines back.
//
// It keeps a list of the sets that stores have changed, oldest first. A probe is a look at the tags
// of the first, in X3, with the answer in X6. It starts the write-back of one dirty line, which
// stays in the cache. After a launch the probes go on until the list is empty. During a launch they
// use the cycles that both the tags and the memory can spare, so that a later miss, or the end,
// finds less to write. A store to a line that is being written back makes it dirty again.
module heddle_cache_sweeper
  import heddle_core_pkg::*;
  import heddle_memory_pkg::*;
(
    input  logic clk_i,
    input  logic rst_i,
    input  logic start_i,
    input  logic flush_i,
    input  logic backlog_i,  // The memory has not yet taken every refill
    output logic busy_o,
    // X2
    input  logic spare_i,  // This micro-op leaves the tags free
    // X3
    output logic clear_o,
    output logic probe_o,
    output set_t set_o,
    // X6
    input  logic clean_i,   // The probe left no dirty line in its set
    input  logic evicts_i,  // It found one to write back
    input  logic miss_i,
    // X7
    input  logic lists_i,       // A store has changed a set that is not on the list
    input  logic whole_line_i,  // It covered its line
    input  set_t stored_set_i
);
  typedef enum logic [1:0] {IDLE, CLEAR, FLUSH} state_e;

  state_e state_q;

  assign busy_o  = state_q != IDLE;
  assign clear_o = state_q == CLEAR;

  // ---- The list. A set is on it at most once, so it cannot overflow ----

  // Several warps may share the writing of a line. So after a store to a part of one, an early
  // write-back waits for the second tick of a clock. In a tick each warp can issue once. The clock
  // counts micro-ops, as the cycles of a rest for printf depend on the host.
  localparam int unsigned TICK_BITS = WARP_BITS;

  logic [TICK_BITS+1:0] time_q;
  logic [1:0] tick, listed_tick;
  logic has_set, was_whole, is_due;
  set_t first_set;

  assign tick = time_q[TICK_BITS+:2];
  assign is_due = was_whole || tick - listed_tick >= 2'd2;

  heddle_fifo #(.WIDTH(3 + SET_BITS), .DEPTH(SETS)) list (
      .clk_i,
      .rst_i  (rst_i || clear_o),
      .push_i (lists_i),
      .data_i ({whole_line_i, tick, stored_set_i}),
      .pop_i  (clean_i),
      .valid_o(has_set),
      .head_o ({was_whole, listed_tick, first_set})
  );

  // ---- Probes ----

  logic may_clean_q;
  logic [1:0] probing_q;

  // Each miss earns the credit for one early write-back. Without that limit, a kernel that keeps
  // rewriting lines within the cache would keep the memory busy writing them back in vain.
  logic [$bits(set_way_t)-1:0] credit_q;

  always_ff @(posedge clk_i) begin
    if (spare_i) time_q <= time_q + 1'b1;
    if (clear_o) time_q <= '0;
    may_clean_q <= has_set && !clean_i && is_due && !backlog_i && credit_q != '0;

    // One probe at a time. During a launch a probe takes the tags' cycle of a micro-op that needs
    // none. So probes stop when the micro-ops do, and none is under way when the launch ends.
    probing_q <= {probing_q[0], probe_o};
    probe_o <= !probe_o && probing_q == '0 && !evicts_i && !clean_i &&
        (state_q == FLUSH ? has_set && !backlog_i : spare_i && may_clean_q);

    if (miss_i && credit_q != '1) credit_q <= credit_q + 1'b1;
    else if (evicts_i && credit_q != '0) credit_q <= credit_q - 1'b1;

    set_o <= clear_o ? set_o + 1'b1 : first_set;
    if (clear_o ? set_o == '1 : !has_set) state_q <= IDLE;
    if (flush_i && has_set) state_q <= FLUSH;
    if (start_i) state_q <= CLEAR;
    if (rst_i) state_q <= IDLE;
    if (start_i || rst_i) {set_o, probe_o, credit_q} <= '0;
  end

`ifdef HEDDLE_ASSERTIONS
  always_ff @(posedge clk_i) if (!rst_i) begin
    if (probe_o) one_probe_at_a_time: assert (probing_q == '0);
    if (clean_i || evicts_i)
      only_a_probe_is_answered: assert ($past(probe_o, BANK_STAGE - MATCH_STAGE));
  end
`endif
endmodule

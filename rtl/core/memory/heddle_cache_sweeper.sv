// Walks the data cache's sets: to empty them before a launch, and to write dirty lines back.
//
// A probe is a look at one set's tags, in X3, with the answer in X6. It starts the write-back of
// one dirty line, which stays in the cache. After a launch the probes go on until no line is dirty.
// During a launch they use the cycles that both the tags and the memory can spare, so that a later
// miss, or the end, finds less to write. A store to a line that is being written back makes it
// dirty again.
module heddle_cache_sweeper
  import heddle_core_pkg::*;
  import heddle_memory_pkg::*;
(
    input  logic clk_i,
    input  logic rst_i,
    input  logic start_i,
    input  logic flush_i,
    input  logic stored_i,   // Without any store there is nothing to write back
    input  logic backlog_i,  // The memory has not yet taken every refill
    output logic busy_o,
    // X2
    input  logic spare_i,  // This micro-op leaves the tags free
    // X3
    output logic clear_o,
    output logic probe_o,
    output set_t set_o,
    // X6
    input  logic clean_i,   // The probe found no dirty line
    input  logic evicts_i,  // It found one
    input  logic miss_i
);
  typedef enum logic [1:0] {IDLE, CLEAR, FLUSH} state_e;

  state_e state_q;
  logic stored_q, may_clean_q;
  logic [1:0] probing_q;

  // Each miss earns the credit for one early write-back. Without that limit, a kernel that keeps
  // rewriting lines within the cache would keep the memory busy writing them back in vain.
  logic [$bits(set_way_t)-1:0] credit_q;

  assign busy_o  = state_q != IDLE;
  assign clear_o = state_q == CLEAR;

  always_ff @(posedge clk_i) begin
    stored_q <= stored_q || stored_i;
    may_clean_q <= stored_q && !backlog_i && credit_q != '0;

    // One probe at a time. During a launch a probe takes the tags' cycle of a micro-op that needs
    // none. So probes stop when the micro-ops do, and none is under way when the launch ends.
    probing_q <= {probing_q[0], probe_o};
    probe_o <= !probe_o && probing_q == '0 && !evicts_i &&
        (state_q == FLUSH ? !backlog_i && !(clean_i && set_o == '1) : spare_i && may_clean_q);

    if (miss_i && credit_q != '1) credit_q <= credit_q + 1'b1;
    else if (evicts_i && credit_q != '0) credit_q <= credit_q - 1'b1;

    if (clear_o || clean_i) begin
      set_o <= set_o + 1'b1;
      if (set_o == '1) state_q <= IDLE;
    end

    if (flush_i && stored_q) {state_q, set_o} <= {FLUSH, set_t'(0)};
    if (start_i) state_q <= CLEAR;
    if (rst_i) state_q <= IDLE;
    if (start_i || rst_i) {set_o, probe_o, stored_q, credit_q} <= '0;
  end

`ifdef HEDDLE_ASSERTIONS
  always_ff @(posedge clk_i) if (!rst_i) begin
    if (probe_o) one_probe_at_a_time: assert (probing_q == '0);
    if (clean_i || evicts_i)
      only_a_probe_is_answered: assert ($past(probe_o, BANK_STAGE - MATCH_STAGE));
  end
`endif
endmodule

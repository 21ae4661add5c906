// heddle_issue_queue with random instructions: each comes out once, whole and in good time, and never
// so soon after another that a unit behind the queue would be taken twice.
module issue_queue_tb
  import heddle_config_pkg::*;
  import heddle_pkg::*;
  import heddle_core_pkg::*;
  import unit_pkg::*;
(
    input logic clk_i,
    input int   cycle_i
);
  localparam int FIRST_CYCLE = 16, DRAIN_CYCLES = WARPS * ATOMIC_CYCLES;
  // The less favoured floats get one turn in 16, and a turn takes two cycles.
  localparam int LONGEST_WAIT = WARPS * 16 * 2;

  typedef enum int {OTHER, FLOAT, ACCESS, ADD, ATOMIC} kind_e;

  uop_t uop_in, uop;
  word_t instruction_in, instruction;
  uop_status_t status;
  warp_t committed;
  logic fetched, stalled;
  logic [1:0] stalled_q;

  heddle_issue_queue queue (
      .clk_i, .clear_i(cycle_i < FIRST_CYCLE), .upper_first_i(cycle_i[11]), .uop_i(uop_in),
      .instruction_i(instruction_in), .fetched_i(fetched), .uop_status_i(status),
      .committed_warp_i(committed), .uop_o(uop), .instruction_o(instruction), .stalled_o(stalled)
  );

  // ---- What it must do ----

  bit waits[WARPS], refused[WARPS], goes_alone[WARPS], last_was_alone;
  uop_t uops[WARPS];
  word_t words[WARPS];
  kind_e kinds[WARPS];
  int entered[WARPS], rests_until[WARPS], last[5], issued[5];
  int overlaps, lone_atomics, stalls, bypasses;
  logic [ATOMIC_CYCLES:1] atomics;  // Bit n: one came out n cycles ago

  function automatic bit uses_banks(kind_e kind);
    return kind inside {ACCESS, ADD, ATOMIC};
  endfunction

  function automatic bit share_a_queue(int v, int w);
    if (kinds[v] == FLOAT) return kinds[w] == FLOAT && (v < WARPS / 2) == (w < WARPS / 2);
    return kinds[v] == kinds[w] || (uses_banks(kinds[v]) && uses_banks(kinds[w]));
  endfunction

  function automatic word_t random_word(kind_e kind);
    word_t word = $urandom;
    logic [5:0] opcode;
    case (kind)
      OTHER:   opcode = below(2) == 0 ? OP_ADD : OP_JMP;
      FLOAT:   opcode = below(2) == 0 ? OP_FADD : OP_FNMA;
      ACCESS:  opcode = below(2) == 0 ? OP_LDBU : OP_STW;
      ADD:     opcode = OP_ATOM_ADD;
      default: opcode = below(2) == 0 ? OP_ATOM_XCHG : OP_ATOM_CAS;
    endcase
    word[FIELD_OPCODE_LOW+:FIELD_OPCODE_BITS] = opcode;
    if (kind inside {ADD, ATOMIC})
      word[FIELD_ATOMIC_FN_LOW+:FIELD_ATOMIC_FN_BITS] = FIELD_ATOMIC_FN_BITS'(kind == ADD ? FN_ATOM_ADD : FN_ATOM_XCHG);
    return word;
  endfunction

  function automatic void judge(int w);
    kind_e kind = kinds[w];
    require(waits[w] && {uop, instruction} == {uops[w], words[w]}, "issue_queue", "what comes out went in");
    if (cycle_i - entered[w] < QUEUE_CYCLES) begin
      require(cycle_i - entered[w] == BYPASS_CYCLES, "issue_queue", "nothing comes out early");
      for (int v = 0; v < WARPS; v++)
        require(!waits[v] || entered[v] >= entered[w], "issue_queue", "a bypass overtakes nothing");
      bypasses++;
    end
    for (int v = 0; v < WARPS; v++)
      require(!waits[v] || !share_a_queue(v, w) || entered[v] >= entered[w], "issue_queue", "a kind keeps its order");
    if (kind == FLOAT) require(cycle_i - last[FLOAT] >= 2, "issue_queue", "a shared FMA unit rests for a cycle");
    if (uses_banks(kind)) begin
      require(cycle_i - last[ADD] >= ADD_CYCLES, "issue_queue", "nothing follows an addition until it has stored");
      if (cycle_i - last[ATOMIC] < ATOMIC_CYCLES) begin
        require(kind == ATOMIC, "issue_queue", "only atomics follow an atomic that has not stored");
        require(!atomics[1] && !atomics[ATOMIC_CYCLES-1], "issue_queue", "an atomic avoids the cycles of another");
        require(!goes_alone[w] && !last_was_alone, "issue_queue", "an atomic that was refused goes alone");
        overlaps++;
      end
      last_was_alone = goes_alone[w];
      if (kind == ATOMIC && goes_alone[w]) lone_atomics++;
    end
    waits[w] = 0;
    last[kind] = cycle_i;
    issued[kind]++;
  endfunction

  always @(posedge clk_i) begin
    // The load changes every so often, from a trickle to a flood and from one mix to another.
    automatic int w = below(WARPS), load = cycle_i / 256 % 4;
    automatic kind_e kind = kind_e'(below(2) == 0 ? cycle_i / 1024 % 5 : below(5));
    automatic bit pushes = cycle_i >= FIRST_CYCLE && cycle_i < LAST_CYCLE - DRAIN_CYCLES && !waits[w] &&
        cycle_i >= rests_until[w] && below(4) <= load;
    automatic bit has_word = below(16) != 0, turned_away = below(3) == 0, is_due = 0, free_may_go = 0;
    automatic uop_t fresh = uop_t'({$urandom, $urandom, $urandom});

    for (int v = 0; v < WARPS; v++)
      if (waits[v] && cycle_i - entered[v] >= QUEUE_CYCLES) begin
        is_due = 1;
        free_may_go |= kinds[v] == OTHER || (kinds[v] == FLOAT && cycle_i - last[FLOAT] >= 2) ||
            (uses_banks(kinds[v]) && cycle_i - last[ADD] >= ADD_CYCLES && cycle_i - last[ATOMIC] >= ATOMIC_CYCLES);
        require(cycle_i - entered[v] < LONGEST_WAIT && cycle_i < LAST_CYCLE, "issue_queue", "everything comes out");
      end
    require(uop.valid || !free_may_go, "issue_queue", "no cycle is lost while a unit with work is free");
    require(stalled_q[1] == (is_due && !uop.valid), "issue_queue", "stalled_o tells of the lost cycles");
    if (stalled) stalls++;

    status <= '0;
    if (uop.valid) begin
      judge(int'(uop.warp));
      status <= '{has_lanes: 1'b1, completed: mask_t'(!turned_away), default: '0};
      committed <= uop.warp;
      refused[uop.warp] = turned_away;
      rests_until[uop.warp] = cycle_i + COMMIT_STAGE;
    end else require(uop.mask == '0, "issue_queue", "an empty cycle has no lanes");
    atomics <= {atomics[ATOMIC_CYCLES-1:1], uop.valid && kinds[uop.warp] == ATOMIC};
    stalled_q <= {stalled_q[0], stalled};

    {fresh.valid, fresh.warp} = {pushes, warp_t'(w)};
    if (pushes) begin
      {waits[w], uops[w], words[w], goes_alone[w]} = {1'b1, fresh, random_word(kind), refused[w]};
      kinds[w] = has_word ? kind : OTHER;
      entered[w] = cycle_i + 1;
    end
    {uop_in, instruction_in, fetched} <= {fresh, words[w], has_word};
    if (cycle_i == LAST_CYCLE)
      finish("issue_queue", least(bypasses, issued[FLOAT], issued[ACCESS], issued[ADD], overlaps, lone_atomics, stalls));
  end
endmodule

// Orders fetched instructions so that the pipeline behind never has to stall: a shared FMA unit
// takes an instruction every other cycle, and an atomic keeps the banks to itself for a while.
//
// Instructions wait in a table with a place for each warp. Four queues hold the warps' numbers.
// An instruction comes out three cycles after it went in, at the earliest.
module issue_queue
  import config_pkg::*;
  import heddle_pkg::*;
  import core_pkg::*;
(
    input  logic    clk_i,
    input  logic    clear_i,
    input  ticket_t ticket_i,
    input  word_t   instruction_i,
    output ticket_t ticket_o,
    output word_t   instruction_o,
    output logic    blocked_o  // Instructions wait but none can go; two cycles ahead of ticket_o
);
  localparam int FLOAT = 0, LATE_FLOAT = 1, MEMORY = 2, OTHER = 3;

  logic [5:0] opcode;
  logic is_float, is_memory, is_atomic;

  assign opcode = instruction_i[FIELD_OPCODE_LOW+:FIELD_OPCODE_BITS];
  assign is_float = SHARED_FMA && between(opcode, OP_FADD, OP_FNMA);
  assign is_memory = DEEP != 0 && between(opcode, OP_LDBU, OP_STX);
  assign is_atomic = opcode inside {OP_ATOM_ADD, OP_ATOM_CAS};

  typedef struct packed {
    logic  atomic;
    warp_t warp;
  } entry_t;

  logic [3:0] push, pop, waiting;
  entry_t [3:0] head;
  logic upper;

  assign upper = ticket_i.warp[WARP_BITS-1];
  assign push = !ticket_i.valid ? '0 :
      {!is_float && !is_memory, is_memory, is_float && upper, is_float && !upper};

  for (genvar n = 0; n < 4; n++) begin : g_queue
    fifo #($bits(entry_t), WARPS) queue (
        .clk_i,
        .rst_i  (clear_i),
        .push_i (push[n]),
        .data_i ({is_atomic, ticket_i.warp}),
        .pop_i  (pop[n]),
        .valid_o(waiting[n]),
        .head_o (head[n])
    );
  end

  // The FMA units go first, as they leave every other cycle free. The rest take turns.
  //
  // The lower half of the warps has first call on the FMA units. With even shares, two groups would
  // compute together and then wait for memory together; this way one loads while the other
  // computes. The upper half still gets one turn in 16, so it cannot starve.
  logic [3:0] float_turn_q;
  logic takes_float, takes_late;
  logic fma_busy_q, other_due_q, valid_q;
  logic [ATOMIC_CYCLES-2:0] banks_busy_q;
  warp_t warp_q;

  assign takes_float = (waiting[FLOAT] || waiting[LATE_FLOAT]) && !fma_busy_q;
  assign takes_late = waiting[LATE_FLOAT] && (!waiting[FLOAT] || float_turn_q == '0);

  always_comb begin
    pop = '0;
    if (takes_float) {pop[LATE_FLOAT], pop[FLOAT]} = {takes_late, !takes_late};
    else if (waiting[MEMORY] && !banks_busy_q[0] && !(other_due_q && waiting[OTHER]))
      pop[MEMORY] = 1'b1;
    else pop[OTHER] = waiting[OTHER];
  end

  assign blocked_o = waiting != '0 && pop == '0;

  always_ff @(posedge clk_i) begin
    fma_busy_q <= takes_float;
    if (takes_float) float_turn_q <= float_turn_q + 1'b1;
    banks_busy_q <= pop[MEMORY] && head[MEMORY].atomic ? '1 : banks_busy_q >> 1;
    if (pop[MEMORY] || pop[OTHER]) other_due_q <= pop[MEMORY];
    valid_q <= pop != '0;
    for (int n = 0; n < 4; n++) if (pop[n]) warp_q <= head[n].warp;
    if (clear_i) {other_due_q, float_turn_q} <= '0;
  end

  logic [$bits(ticket_t)+31:0] fetched[WARPS];

  always_ff @(posedge clk_i)
    if (ticket_i.valid) fetched[ticket_i.warp] <= {ticket_i, instruction_i};

  always_ff @(posedge clk_i) begin
    {ticket_o, instruction_o} <= fetched[warp_q];
    ticket_o.valid <= valid_q;
    ticket_o.warp <= warp_q;
    if (!valid_q) ticket_o.mask <= '0;
  end
endmodule

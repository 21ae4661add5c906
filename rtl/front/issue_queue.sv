// Orders fetched instructions so that the pipeline behind never has to stall: a shared FMA unit
// takes an instruction every other cycle, and an atomic keeps the banks to itself for a while.
//
// Instructions wait in a table with a place for each warp. Three queues hold the warps' numbers.
// An instruction comes out three cycles after it went in, at the earliest.
module issue_queue
  import config_pkg::*;
  import heddle_pkg::*;
  import core_pkg::*;
(
    input  logic    clk_i,
    input  logic    rst_i,
    input  ticket_t ticket_i,
    input  word_t   instruction_i,
    output ticket_t ticket_o,
    output word_t   instruction_o
);
  localparam int FLOAT = 0, MEMORY = 1, OTHER = 2;

  logic [5:0] opcode;
  logic is_float, is_memory, is_atomic;

  assign opcode = instruction_i[FIELD_OPCODE_LOW+:FIELD_OPCODE_BITS];
  assign is_float = SHARED_FMA && opcode inside {[OP_FADD : OP_FNMA]};
  assign is_memory = DEEP != 0 && opcode inside {[OP_LDBU : OP_STX]};
  assign is_atomic = opcode inside {OP_ATOM_ADD, OP_ATOM_CAS};

  typedef struct packed {
    logic  atomic;
    warp_t warp;
  } entry_t;

  logic [2:0] push, pop, waiting;
  entry_t [2:0] head;

  assign push = ticket_i.valid ? {!is_float && !is_memory, is_memory, is_float} : '0;

  for (genvar n = 0; n < 3; n++) begin : g_queue
    fifo #($bits(entry_t), WARPS) queue (
        .clk_i,
        .rst_i,
        .push_i (push[n]),
        .data_i ({is_atomic, ticket_i.warp}),
        .pop_i  (pop[n]),
        .valid_o(waiting[n]),
        .head_o (head[n])
    );
  end

  // The FMA units go first, as they leave every other cycle free. The rest take turns.
  logic fma_busy_q, other_due_q, valid_q;
  logic [ATOMIC_CYCLES-2:0] banks_busy_q;
  warp_t warp_q;

  always_comb begin
    pop = '0;
    if (waiting[FLOAT] && !fma_busy_q) pop[FLOAT] = 1'b1;
    else if (waiting[MEMORY] && !banks_busy_q[0] && !(other_due_q && waiting[OTHER]))
      pop[MEMORY] = 1'b1;
    else pop[OTHER] = waiting[OTHER];
  end

  always_ff @(posedge clk_i) begin
    fma_busy_q <= pop[FLOAT];
    banks_busy_q <= pop[MEMORY] && head[MEMORY].atomic ? '1 : banks_busy_q >> 1;
    if (pop[MEMORY] || pop[OTHER]) other_due_q <= pop[MEMORY];
    valid_q <= pop != '0;
    warp_q <= pop[FLOAT] ? head[FLOAT].warp : pop[MEMORY] ? head[MEMORY].warp : head[OTHER].warp;
    if (rst_i) other_due_q <= 1'b0;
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

// A direct-mapped instruction cache. The instruction follows pc_i by FETCH_CYCLES.
//
// A warp that misses does not sleep, but fetches again until it hits. One line is filled at a time,
// and the next fill waits until the warp that asked has had its instruction. Otherwise two warps
// whose lines have the same index could keep replacing each other's line before either had run. So
// the scheduler must come back to that warp.
module heddle_instruction_cache
  import heddle_config_pkg::*;
  import heddle_core_pkg::*;
  import heddle_memory_pkg::*;
  import heddle_port_pkg::*;
(
    input  logic       clk_i,
    input  logic       rst_i,
    input  logic       start_i,  // Empties the cache
    output logic       busy_o,
    input  address_t   code_base_i,

    input  pc_t        pc_i,
    output word_t      instruction_o,
    output logic       hit_o,
    input  logic       wanted_i,  // A warp will run instruction_o if it is there
    input  warp_t      warp_i,

    // A line of code is one or more lines of memory, or a part of one.
    output logic       request_o,
    output line_t      request_line_o,
    input  logic       accepted_i,
    input  logic       arrived_i,  // data_i holds steady from here until stored_o
    input  line_data_t data_i,
    output logic       stored_o
);
  localparam int unsigned WORD_BITS = $clog2(CODE_LINE_WORDS);
  localparam int unsigned LINES = ICACHE_BYTES / 4 / CODE_LINE_WORDS;
  localparam int unsigned REQUEST_WORDS = LANES < CODE_LINE_WORDS ? LANES : CODE_LINE_WORDS;
  localparam int unsigned STORE_WORDS = LANES < CODE_RAM_WORDS ? LANES : CODE_RAM_WORDS;
  localparam int unsigned COLUMN_BITS = $clog2(CODE_RAM_WORDS);

  typedef logic [WORD_BITS-1:0] word_index_t;
  typedef logic [PC_BITS-WORD_BITS-1:0] code_line_t;
  typedef logic [$clog2(LINES)-1:0] index_t;
  typedef enum logic [2:0] {IDLE, CLEAR, REQUEST, FILL, PUBLISH, HAND_OVER} state_e;

  state_e state_q;
  code_line_t line_q, line1, line2, stored_line;
  warp_t owner_q;
  word_index_t requested_q, stored_q;  // The words of the line so far
  logic writes_tag, stored_valid, collided_q, clear_due_q;

  assign writes_tag = state_q inside {CLEAR, REQUEST, PUBLISH};

  heddle_ram #(.WIDTH(1 + $bits(code_line_t)), .DEPTH(LINES)) directory (
      .clk_i,
      .write_i(writes_tag),
      .write_address_i(index_t'(line_q)),
      .write_data_i({state_q == PUBLISH, line_q}),
      .read_address_i(index_t'(pc_i[PC_BITS-1:WORD_BITS])),
      .read_data_o({stored_valid, stored_line})
  );

  word_t [CODE_RAM_WORDS-1:0] arriving, columns;
  logic [CODE_RAM_WORDS-1:0] writes;
  logic [COLUMN_BITS-1:0] column_q;

  for (genvar c = 0; c < CODE_RAM_WORDS; c++) begin : g_column
    word_t candidates[LANES/STORE_WORDS];

    for (genvar n = 0; n < LANES / STORE_WORDS; n++) begin : g_candidate
      assign candidates[n] = data_i[n*STORE_WORDS+c%STORE_WORDS];
    end
    assign arriving[c] = candidates[32'({line_q, stored_q})%LANES/STORE_WORDS];
    assign writes[c] = arrived_i && 32'(stored_q) % CODE_RAM_WORDS / STORE_WORDS == c / STORE_WORDS;
  end

  heddle_ram #(
      .WIDTH(32 * CODE_RAM_WORDS),
      .DEPTH(LINES * CODE_LINE_WORDS / CODE_RAM_WORDS),
      .PARTS(CODE_RAM_WORDS)
  ) code_ram (
      .clk_i,
      .write_i(writes),
      .write_address_i({index_t'(line_q), stored_q[WORD_BITS-1:COLUMN_BITS]}),
      .write_data_i(arriving),
      .read_address_i({index_t'(pc_i[PC_BITS-1:WORD_BITS]), pc_i[WORD_BITS-1:COLUMN_BITS]}),
      .read_data_o(columns)
  );

  word_index_t next_requested, next_stored;

  assign next_requested = requested_q + word_index_t'(REQUEST_WORDS);
  assign next_stored = stored_q + word_index_t'(STORE_WORDS);
  assign busy_o = state_q != IDLE && state_q != HAND_OVER;
  assign request_o = state_q == REQUEST;
  assign request_line_o =
      line_t'((code_base_i + (address_t'({line_q, requested_q}) << 2)) >> LINE_SHIFT);
  assign stored_o = 32'(next_stored) % REQUEST_WORDS == 0;

  always_ff @(posedge clk_i) begin
    line1 <= pc_i[PC_BITS-1:WORD_BITS];
    line2 <= line1;
    collided_q <= writes_tag && index_t'(line_q) == index_t'(pc_i[PC_BITS-1:WORD_BITS]);
    hit_o <= stored_valid && !collided_q &&
        stored_line >> $bits(index_t) == line1 >> $bits(index_t);
    column_q <= pc_i[COLUMN_BITS-1:0];
    instruction_o <= columns[column_q];
    if (accepted_i) requested_q <= next_requested;
    if (arrived_i) stored_q <= next_stored;

    unique case (state_q)
      IDLE: begin
        line_q  <= line2;
        owner_q <= warp_i;
        if (wanted_i && !hit_o) state_q <= REQUEST;
      end
      CLEAR: begin
        line_q <= line_q + 1'b1;
        if (index_t'(line_q) == '1) state_q <= IDLE;
      end
      REQUEST: if (accepted_i && next_requested == '0) state_q <= FILL;
      FILL: if (arrived_i && next_stored == '0) state_q <= PUBLISH;
      PUBLISH: state_q <= HAND_OVER;
      default: if (wanted_i && hit_o && warp_i == owner_q) state_q <= IDLE;
    endcase

    // A halted launch may have left a fill under way, which must end first.
    clear_due_q <= start_i || clear_due_q;
    if ((start_i || clear_due_q) && !(state_q inside {REQUEST, FILL})) begin
      {line_q, clear_due_q} <= '0;
      state_q <= CLEAR;
    end
    if (rst_i) begin
      {requested_q, stored_q, clear_due_q} <= '0;
      state_q <= IDLE;
    end
  end

`ifdef HEDDLE_ASSERTIONS
  always_ff @(posedge clk_i) if (!rst_i) begin
    if (accepted_i) only_a_request_is_accepted: assert (request_o);
    if (arrived_i) code_arrives_only_for_a_fill: assert (state_q inside {REQUEST, FILL});
  end
`endif
endmodule

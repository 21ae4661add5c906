// A direct-mapped instruction cache. The instruction follows pc_i by two cycles.
//
// A warp that misses keeps trying. One line is filled at a time, and the next fill waits until the
// warp that asked has had its instruction: two warps that share a place then cannot lock each other
// out.
module instruction_cache
  import config_pkg::*;
  import core_pkg::*;
  import memory_pkg::*;
(
    input  logic     clk_i,
    input  logic     rst_i,
    input  logic     start_i,  // Empties the cache
    output logic     busy_o,
    input  address_t code_base_i,

    input  pc_t      pc_i,
    output word_t    instruction_o,
    output logic     hit_o,
    input  logic     wanted_i,  // A warp will run instruction_o if it is there
    input  warp_t    warp_i,

    output burst_t   burst_o,
    input  logic     accepted_i,
    // verilator lint_off UNUSEDSIGNAL
    input  beat_t    delivered_i,
    // verilator lint_on UNUSEDSIGNAL
    input  word_t    data_i
);
  localparam int unsigned WORD_BITS = $clog2(CODE_LINE_WORDS);
  localparam int unsigned LINES = ICACHE_BYTES / 4 / CODE_LINE_WORDS;

  typedef logic [PC_BITS-WORD_BITS-1:0] code_line_t;
  typedef logic [$clog2(LINES)-1:0] index_t;
  typedef enum logic [2:0] {IDLE, CLEAR, REQUEST, FILL, PUBLISH, HAND_OVER} state_e;

  state_e state_q;
  code_line_t line_q, line1, line2, stored_line;
  warp_t owner_q;
  word_t instruction;
  logic arrives, writes_tag, stored_valid, collided_q;

  assign arrives = delivered_i.valid && delivered_i.client == CLIENT_CODE;
  assign writes_tag = state_q inside {CLEAR, REQUEST, PUBLISH};

  ram #(.WIDTH(1 + $bits(code_line_t)), .DEPTH(LINES)) directory (
      .clk_i,
      .write_i(writes_tag),
      .write_address_i(index_t'(line_q)),
      .write_data_i({state_q == PUBLISH, line_q}),
      .read_address_i(index_t'(pc_i[PC_BITS-1:WORD_BITS])),
      .read_data_o({stored_valid, stored_line})
  );

  ram #(.WIDTH(32), .DEPTH(LINES * CODE_LINE_WORDS)) code_ram (
      .clk_i,
      .write_i(arrives),
      .write_address_i({index_t'(line_q), delivered_i.index[WORD_BITS-1:0]}),
      .write_data_i(data_i),
      .read_address_i({index_t'(pc_i[PC_BITS-1:WORD_BITS]), pc_i[WORD_BITS-1:0]}),
      .read_data_o(instruction)
  );

  assign busy_o = state_q != IDLE && state_q != HAND_OVER;
  assign burst_o = '{
          valid: state_q == REQUEST,
          client: CLIENT_CODE,
          address: code_base_i + (address_t'(line_q) << (WORD_BITS + 2)),
          last: beat_index_t'(CODE_LINE_WORDS - 1),
          default: '0
      };

  always_ff @(posedge clk_i) begin
    line1 <= pc_i[PC_BITS-1:WORD_BITS];
    line2 <= line1;
    collided_q <= writes_tag && index_t'(line_q) == index_t'(pc_i[PC_BITS-1:WORD_BITS]);
    hit_o <= stored_valid && !collided_q &&
        stored_line >> $bits(index_t) == line1 >> $bits(index_t);
    instruction_o <= instruction;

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
      REQUEST: if (accepted_i) state_q <= FILL;
      FILL: if (arrives && delivered_i.last) state_q <= PUBLISH;
      PUBLISH: state_q <= HAND_OVER;
      default: if (wanted_i && hit_o && warp_i == owner_q) state_q <= IDLE;
    endcase

    if (start_i) begin
      line_q  <= '0;
      state_q <= CLEAR;
    end
    if (rst_i) state_q <= IDLE;
  end
endmodule

// Walks the data cache's sets: to empty them before a launch, and to write them back after it.
module cache_sweeper
  import core_pkg::*;
  import memory_pkg::*;
(
    input  logic     clk_i,
    input  logic     rst_i,
    input  logic     start_i,
    input  logic     flush_i,
    input  logic     stored_i,   // Without any store there is nothing to write back
    output logic     busy_o,

    output logic     clear_o,
    output set_t     set_o,
    // verilator lint_off UNUSEDSIGNAL
    input  tag_set_t tags_i,     // Two cycles after set_o
    // verilator lint_on UNUSEDSIGNAL

    input  logic     backlog_i,
    output logic     evict_o,
    output refill_t  refill_o
);
  typedef enum logic [2:0] {IDLE, CLEAR, READ, WAIT, EVICT} state_e;

  state_e state_q;
  logic stored_q;
  logic [WAYS-1:0] written_q, dirty;
  way_t way;

  always_comb begin
    way = '0;
    for (int w = 0; w < WAYS; w++) begin
      dirty[w] = tags_i.ways[w].dirty && !written_q[w];
      if (dirty[w]) way = way_t'(w);
    end
  end

  assign busy_o  = state_q != IDLE;
  assign clear_o = state_q == CLEAR;

  always_ff @(posedge clk_i) begin
    evict_o <= 1'b0;
    refill_o <= '{
        evict: 1'b1,
        place: '{index: set_o, way: way},
        old_line: line_at(set_o, tags_i.ways[way].tag),
        default: '0
    };
    stored_q <= !start_i && (stored_q || stored_i);

    unique case (state_q)
      IDLE: begin
        set_o <= '0;
        if (start_i) state_q <= CLEAR;
        else if (flush_i && stored_q) state_q <= READ;
      end
      CLEAR: begin
        set_o <= set_o + 1'b1;
        if (set_o == '1) state_q <= IDLE;
      end
      READ: state_q <= WAIT;
      WAIT: begin
        written_q <= '0;
        state_q   <= EVICT;
      end
      default:
      if (dirty == '0) begin
        set_o   <= set_o + 1'b1;
        state_q <= set_o == '1 ? IDLE : READ;
      end else if (!backlog_i && !evict_o) begin
        evict_o <= 1'b1;
        written_q[way] <= 1'b1;
      end
    endcase
    if (rst_i) state_q <= IDLE;
  end
endmodule

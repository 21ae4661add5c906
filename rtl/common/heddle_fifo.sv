// A small first-in, first-out queue. An entry is visible at the head from the cycle after its push.
// Its user may not push to a full queue, unless it also pops, nor pop an empty one. There is no
// signal for `full`: each user bounds its entries, most by having at most one for each warp.
module heddle_fifo #(
    parameter int unsigned WIDTH = 8,
    parameter int unsigned DEPTH = 32  // A power of two
) (
    input  logic             clk_i,
    input  logic             rst_i,
    input  logic             push_i,
    input  logic [WIDTH-1:0] data_i,
    input  logic             pop_i,
    output logic             valid_o,
    output logic [WIDTH-1:0] head_o
);
  localparam int unsigned BITS = $clog2(DEPTH);

  logic [WIDTH-1:0] entries[DEPTH];
  logic [BITS-1:0] write_q, read_q, after_head;

  assign head_o = entries[read_q];
  assign after_head = read_q + 1'b1;

  always_ff @(posedge clk_i) begin
    if (push_i) begin
      entries[write_q] <= data_i;
      write_q <= write_q + 1'b1;
    end
    if (pop_i) read_q <= after_head;
    valid_o <= push_i || (valid_o && !(pop_i && after_head == write_q));
    if (rst_i) begin
      write_q <= '0;
      read_q  <= '0;
      valid_o <= 1'b0;
    end
  end

  if (DEPTH < 2 || DEPTH != 2 ** BITS) begin : g_bad_depth
    $error("a queue's DEPTH must be a power of two, and at least 2");
  end

`ifdef HEDDLE_ASSERTIONS
  logic [BITS:0] count_q;

  always_ff @(posedge clk_i)
    count_q <= rst_i ? '0 : count_q + (BITS + 1)'(push_i) - (BITS + 1)'(pop_i);

  always_ff @(posedge clk_i) if (!rst_i) begin
    if (push_i && !pop_i) never_overflows: assert (32'(count_q) != DEPTH);
    if (pop_i) never_underflows: assert (count_q != '0);
    valid_while_it_has_entries: assert (valid_o == (count_q != '0));
    pointers_span_the_entries: assert (32'(count_q) <= DEPTH && write_q == read_q + BITS'(count_q));
  end
`endif
endmodule

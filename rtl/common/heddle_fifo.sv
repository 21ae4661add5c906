// A small queue whose head is visible at once. The user never pushes to a full one or pops an
// empty one; most hold at most one entry for each warp, and so cannot fill.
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
endmodule

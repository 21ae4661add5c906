// For any pushes and pops that respect its size, a queue is valid exactly while it has entries, and
// gives each back unchanged and in its turn. The solver chooses which entry to follow.
module fifo_proof
  import heddle_config_pkg::*;
(
    input  logic       clk_i,
    input  logic       clear_i,
    input  logic       push_i,
    input  logic       pop_i,
    input  logic       follow_i,
    input  logic       data_i,
    output logic [1:0] reached_o
);
  localparam int unsigned DEPTH = WARPS;
  typedef logic [$clog2(DEPTH):0] count_t;

  logic started_q = 1'b0, following_q, followed_q;
  count_t count_q, ahead_q;
  logic rst, push, pop, valid, head, arrives;

  assign rst = clear_i || !started_q;
  assign push = push_i && count_q != count_t'(DEPTH);
  assign pop = pop_i && count_q != '0;
  assign arrives = following_q && ahead_q == '0;

  heddle_fifo #(.WIDTH(1), .DEPTH(DEPTH)) queue (
      .clk_i, .rst_i(rst), .push_i(push), .data_i, .pop_i(pop), .valid_o(valid), .head_o(head)
  );

  always_ff @(posedge clk_i) begin
    started_q <= 1'b1;
    count_q <= count_q + count_t'(push) - count_t'(pop);
    if (following_q) begin
      ahead_q <= ahead_q - count_t'(pop);
      following_q <= !(arrives && pop);
    end else begin
      {following_q, followed_q} <= {push && follow_i, data_i};
      ahead_q <= count_q - count_t'(pop);
    end
    if (rst) {count_q, following_q} <= '0;
  end

  logic [$clog2(DEPTH)-1:0] position;
  assign position = queue.read_q + $bits(position)'(ahead_q);

  always_ff @(posedge clk_i) if (started_q) begin
    if (arrives) gives_entries_back_in_order: assert (head == followed_q);
    // With these, the rules follow by induction.
    counts_agree: assert (queue.count_q == count_q);
    if (following_q)
      entry_waits_in_its_position:
        assert (ahead_q < count_q && queue.entries[position] == followed_q);
  end

  assign reached_o = !started_q ? '0 : {count_q == count_t'(DEPTH), arrives && count_q > 2};
endmodule

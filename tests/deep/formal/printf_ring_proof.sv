// However slowly the host takes entries, the ring never overflows, and an entry reads back as it
// was pushed until it is taken. The core pushes only while it is not stopped, and is resumed only
// once it has rested and there is room, as heddle_launch_control does it.
module printf_ring_proof
  import heddle_config_pkg::*;
  import heddle_pkg::*;
  import heddle_core_pkg::*;
(
    input  logic          clk_i,
    input  logic          push_i,
    input  logic          resume_i,
    input  logic          follow_i,
    input  logic          data_i,
    input  printf_count_t take_i,
    output logic [1:0]    reached_o
);
  localparam int unsigned BITS = $clog2(PRINTF_ENTRIES);

  logic started_q = 1'b0, rested_q, following_q, settled_q, followed_q;
  printf_count_t head_q, tail_q, place_q, head, level, tail;
  logic push, stop, room;
  word_t word;

  assign push  = push_i && !stop;
  assign level = head_q - tail_q;
  assign tail  = take_i <= level ? tail_q + take_i : tail_q;

  heddle_printf_ring ring (
      .clk_i,
      .clear_i(!started_q),
      .push_i(push),
      .end_i(1'b0),
      .item_i('0),
      .data_i({32{data_i}}),
      .stop_o(stop),
      .resume_i(resume_i && rested_q && room),
      .room_o(room),
      .half_full_o(),
      .head_o(head),
      .set_tail_i(1'b1),
      .tail_i(tail),
      .word_index_i({place_q[BITS-1:0], 1'b1}),
      .word_o(word)
  );

  always_ff @(posedge clk_i) begin
    started_q <= 1'b1;
    rested_q <= stop;
    head_q <= head_q + printf_count_t'(push);
    tail_q <= tail;
    settled_q <= following_q;
    if (!following_q) {following_q, followed_q, place_q} <= {push && follow_i, data_i, head_q};
    else if (printf_count_t'(place_q - tail_q) < printf_count_t'(tail - tail_q))
      following_q <= 1'b0;
    if (!started_q) {head_q, tail_q, following_q, rested_q} <= '0;
  end

  always_ff @(posedge clk_i) if (started_q) begin
    head_counts_the_pushes: assert (head == head_q);
    if (following_q && settled_q) entry_stays_until_it_is_taken: assert (word[0] == followed_q);
  end

  assign reached_o = !started_q ? '0 : {32'(level) == PRINTF_ENTRIES, following_q && settled_q};
endmodule

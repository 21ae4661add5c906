// The words that kernels print, each tagged with its work-item, until the host has taken them.
//
// The core pushes only while stop_o is low, and resumes only while room_o is high. As it stops
// after each half of the ring, the ring cannot overflow. The host may move the tail only over
// entries that were pushed.
module heddle_printf_ring
  import heddle_config_pkg::*;
  import heddle_pkg::*;
  import heddle_core_pkg::*;
(
    input  logic          clk_i,
    input  logic          clear_i,
    input  logic          push_i,
    input  logic          end_i,
    input  item_t         item_i,
    input  word_t         data_i,
    output logic          stop_o,  // After each half of the ring, until resume_i
    input  logic          resume_i,
    output logic          room_o,  // For another half
    output logic          half_full_o,

    output printf_count_t head_o,
    input  logic          set_tail_i,
    input  printf_count_t tail_i,
    input  printf_count_t word_index_i,  // Two words for each entry
    output word_t         word_o         // In the next cycle
);
  localparam int unsigned BITS = $clog2(PRINTF_ENTRIES);

  printf_count_t tail_q, level;
  logic is_end;
  item_t item;
  word_t data;

  heddle_ram #(.WIDTH(1 + $bits(item_t) + 32), .DEPTH(PRINTF_ENTRIES)) entries (
      .clk_i,
      .write_i(push_i),
      .write_address_i(head_o[BITS-1:0]),
      .write_data_i({end_i, item_i, data_i}),
      .read_address_i(word_index_i[BITS:1]),
      .read_data_o({is_end, item, data})
  );

  assign word_o = word_index_i[0] ? data : 32'(item) | (is_end ? PRINTF_END : '0);
  assign level  = head_o - tail_q;

  always_ff @(posedge clk_i) begin
    if (push_i) head_o <= head_o + 1'b1;
    if (set_tail_i) tail_q <= tail_i;
    stop_o <= push_i ? head_o[BITS-2:0] == '1 : stop_o && !resume_i;
    room_o <= 32'(level) <= PRINTF_ENTRIES / 2;
    half_full_o <= level[BITS-:2] != '0;
    if (clear_i) {head_o, tail_q, stop_o, half_full_o} <= '0;
  end

`ifdef HEDDLE_ASSERTIONS
  always_ff @(posedge clk_i) if (!clear_i) begin
    if (push_i) nothing_is_printed_while_stopped: assert (!stop_o);
    if (push_i) never_overflows: assert (32'(level) < PRINTF_ENTRIES);
  end
`endif
endmodule

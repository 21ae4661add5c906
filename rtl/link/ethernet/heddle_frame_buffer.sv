// A queue of whole frames from one clock to another, with a slot of RAM for each.
//
// The writer fills the next slot in any order while room_o is high, and then commits it. The reader
// gets the oldest slot's words from the first on, one a cycle, until it drops that slot.
// Only two counts of slots cross, in Gray code: a count that is caught as it changes is then either
// the old one or the new.
module heddle_frame_buffer
  import heddle_ethernet_pkg::*;
#(
    parameter int unsigned SLOTS = 2  // A power of two
) (
    input  logic        write_clk_i,
    input  logic        write_rst_i,
    output logic        room_o,
    input  slot_write_t write_i,
    input  logic        commit_i,  // With the slot's last write, or later

    input  logic        read_clk_i,
    input  logic        read_rst_i,
    output logic        valid_o,
    output logic [31:0] data_o,
    input  logic        ready_i,
    input  logic        drop_i,
    output logic        more_o  // Another frame waits behind this one
);
  localparam int unsigned BITS = $clog2(SLOTS);
  typedef logic [BITS:0] count_t;

  function automatic count_t from_gray(count_t gray);
    count_t count;
    for (int n = 0; n <= BITS; n++) count[n] = ^(gray >> n);
    return count;
  endfunction

  logic [31:0] words[SLOTS*SLOT_WORDS];
  count_t committed_q, committed_gray_q, dropped_q, dropped_gray_q;

  // ---- The writer's clock ----

  count_t dropped_gray, dropped_seen_q;

  heddle_synchroniser #(BITS + 1) to_writer (
      .clk_i(write_clk_i), .d_i(dropped_gray_q), .q_o(dropped_gray)
  );

  always_ff @(posedge write_clk_i) begin
    if (write_i.valid) words[{committed_q[BITS-1:0], write_i.index}] <= write_i.data;
    if (commit_i) committed_q <= committed_q + 1'b1;
    committed_gray_q <= committed_q ^ committed_q >> 1;
    dropped_seen_q <= from_gray(dropped_gray);
    room_o <= !commit_i && committed_q != (dropped_seen_q ^ count_t'(SLOTS));
    if (write_rst_i) {committed_q, committed_gray_q, room_o} <= '0;
  end

  // ---- The reader's clock. The RAM is slow, so a register follows it ----

  count_t committed_gray, committed_seen_q;
  index_t index_q;
  logic [31:0] fetched_q;
  logic has_frame_q, is_fetched_q, advances;

  heddle_synchroniser #(BITS + 1) to_reader (
      .clk_i(read_clk_i), .d_i(committed_gray_q), .q_o(committed_gray)
  );

  assign advances = !valid_o || ready_i;

  always_ff @(posedge read_clk_i) begin
    committed_seen_q <= from_gray(committed_gray);
    has_frame_q <= committed_seen_q != dropped_q;
    more_o <= has_frame_q && committed_seen_q != dropped_q + 1'b1;
    if (advances) begin
      fetched_q <= words[{dropped_q[BITS-1:0], index_q}];
      data_o <= fetched_q;
      {valid_o, is_fetched_q} <= {is_fetched_q, has_frame_q};
      if (has_frame_q) index_q <= index_q + 1'b1;
    end
    if (drop_i) dropped_q <= dropped_q + 1'b1;
    dropped_gray_q <= dropped_q ^ dropped_q >> 1;
    if (drop_i || read_rst_i) {has_frame_q, more_o, is_fetched_q, valid_o, index_q} <= '0;
    if (read_rst_i) {dropped_q, dropped_gray_q} <= '0;
  end

  if (SLOTS < 2 || SLOTS != 2 ** BITS) begin : g_bad_slots
    $error("a frame buffer's SLOTS must be a power of two, and at least 2");
  end

`ifdef HEDDLE_ASSERTIONS
  always_ff @(posedge write_clk_i) if (!write_rst_i) begin
    if (write_i.valid || commit_i) writes_only_a_free_slot: assert (room_o);
  end
  always_ff @(posedge read_clk_i) if (!read_rst_i) begin
    if (drop_i) drops_only_a_frame: assert (has_frame_q);
  end
`endif
endmodule

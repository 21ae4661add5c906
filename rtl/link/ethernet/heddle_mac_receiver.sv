// Writes each frame from the PHY to a slot, and commits it if its CRC is right, and so is the
// checksum that UDP and ICMP have in IPv6. The slot's size counts the CRC's word.
//
// It takes a byte in any cycle, and needs 5 cycles between frames. A frame that finds no room is
// lost. Every frame that Heddle answers fills whole words, so no other is kept.
module heddle_mac_receiver
  import heddle_link_pkg::*;
  import heddle_ethernet_pkg::*;
(
    input  logic        clk_i,
    input  logic        rst_i,
    input  octet_t      octet_i,

    input  logic        room_i,
    output slot_write_t write_o,
    output logic        commit_o
);
  typedef enum logic [2:0] {HUNT, SKIP, FRAME, ADD_LAST, ADD_CARRY, COMPARE, JUDGE} state_e;

  state_e state_q;
  octet_t octet_q;
  logic is_preamble_q, is_start_q;

  always_ff @(posedge clk_i) begin
    octet_q <= octet_i;
    is_preamble_q <= octet_i.data == PREAMBLE;
    is_start_q <= octet_i.data == START_OF_FRAME;
  end

  // ---- Bytes to words ----

  index_t index_q;
  logic [1:0] byte_q;
  logic [31:0] word_q, crc_q;
  logic takes, too_long_q;

  assign takes = state_q == FRAME && octet_q.valid;

  always_ff @(posedge clk_i) begin
    if (takes) begin
      word_q <= {octet_q.data, word_q[31:8]};
      {index_q, byte_q} <= {index_q, byte_q} + 1'b1;
      crc_q <= crc_step(crc_q, octet_q.data);
    end
    if (index_q == '1) too_long_q <= 1'b1;
    if (state_q == HUNT) {index_q, byte_q, crc_q, too_long_q} <= {AT_SIZE, 2'd2, CRC_START, 1'b0};
  end

  // ---- The checksum. It adds each byte as that leaves word_q, and so never the CRC's ----

  logic [15:0] term_q;
  logic [16:0] sum_q;
  logic at_length_q, past_length_q;

  // The sum covers the length, the protocol as a low byte, and all from the addresses on.
  always_ff @(posedge clk_i) begin
    if (takes && byte_q == '1) begin
      at_length_q <= index_q == AT_IP_LENGTH;
      if (at_length_q) past_length_q <= 1'b1;
    end
    term_q <= '0;
    if (takes && (past_length_q || (at_length_q && byte_q != '1)))
      term_q <= byte_q[0] || (at_length_q && byte_q[1]) ? 16'(word_q[7:0]) : {word_q[7:0], 8'b0};
    sum_q <= 17'(sum_q[15:0]) + 17'(term_q) + 17'(sum_q[16]);
    if (state_q == HUNT) {sum_q, at_length_q, past_length_q} <= '0;
  end

  // ---- The frame ----

  logic crc_is_right_q, sum_is_right_q;

  always_ff @(posedge clk_i) begin
    crc_is_right_q <= crc_q == CRC_RESIDUE;
    sum_is_right_q <= sum_q[15:0] == '1;
    write_o <= state_q == JUDGE ? {1'b1, AT_SIZE, 32'(index_q)} :
        {takes && byte_q == '1, index_q, octet_q.data, word_q[31:8]};
    commit_o <= state_q == JUDGE && crc_is_right_q && sum_is_right_q && byte_q == '0 && !too_long_q;

    unique case (state_q)
      HUNT:
      if (octet_q.valid && !octet_q.last && !is_preamble_q)
        state_q <= is_start_q && room_i && !commit_o ? FRAME : SKIP;
      SKIP: if (octet_q.valid && octet_q.last) state_q <= HUNT;
      FRAME: if (octet_q.valid && octet_q.last) state_q <= ADD_LAST;
      ADD_LAST: state_q <= ADD_CARRY;
      ADD_CARRY: state_q <= COMPARE;
      COMPARE: state_q <= JUDGE;
      default: state_q <= HUNT;
    endcase
    if (rst_i) state_q <= HUNT;
  end

`ifdef HEDDLE_ASSERTIONS
  always_ff @(posedge clk_i) if (!rst_i) begin
    if (state_q == FRAME) keeps_its_slot: assert (room_i);
  end
`endif
endmodule

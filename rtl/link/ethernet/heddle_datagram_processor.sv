// Executes the frames of one buffer in their order, and answers them into another.
//
// A request's words go out as a burst: one access in every cycle in which the last is taken, with
// any number unanswered. Each gets one reply, in order. The burst runs only while granted_i, and
// only if the pairing has stayed on since the key was checked. A write is applied only if it has
// the expected sequence number.
module heddle_datagram_processor
  import heddle_pkg::*;
  import heddle_port_pkg::*;
  import heddle_ethernet_pkg::*;
(
    input  logic         clk_i,
    input  logic         rst_i,
    input  logic         attention_i,  // Ends a wait
    input  pairing_t     pairing_i,
    input  logic         rewind_i,     // Makes expected_o 0
    output logic [31:0]  expected_o,

    input  logic         word_valid_i,
    input  logic [31:0]  word_i,
    output logic         word_ready_o,
    output logic         drop_o,
    input  logic         more_i,

    input  logic         room_i,
    output slot_write_t  write_o,
    output logic         commit_o,

    output logic         claim_o,
    input  logic         granted_i,
    output bus_request_t access_o,
    input  logic         access_ready_i,
    input  bus_reply_t   reply_i
);
  typedef enum logic [2:0] {IDLE, PARSE, DECIDE, AWAIT, CLAIM, BURST, FINISH, DROP} state_e;

  state_e state_q;
  index_t index_q;  // Of the word from the request, and then of the word for the reply
  index_t unsent_q, unanswered_q;
  header_t header;
  slot_write_t write;
  logic [BUS_ADDRESS_BITS-1:2] address_q;
  logic paired_q, in_sequence_q, is_write_q, control_q, sending_q, sends, finish_q;

  heddle_header_parser parser (
      .clk_i,
      .address_i(pairing_i.address),
      .key_i(pairing_i.key),
      .valid_i(state_q == PARSE),
      .index_i(index_q),
      .word_i,
      .header_o(header)
  );

  // The request's source is the reply's destination.
  always_comb
    if (state_q == PARSE)
      write = {
        index_q inside {[AT_SOURCE : AT_DESTINATION - 1]}, index_q + (AT_DESTINATION - AT_SOURCE), word_i
      };
    else write = {reply_i.done && !is_write_q, index_q, reply_i.data};

  heddle_reply_writer writer (
      .clk_i,
      .rst_i,
      .pairing_i,
      .header_i(header),
      .expected_i(expected_o),
      .begin_i(state_q == IDLE),
      .write_i(write),
      .finish_i(finish_q),
      .write_o,
      .commit_o
  );

  assign sends = sending_q && access_ready_i;
  assign word_ready_o = state_q == PARSE || sends;
  assign drop_o = state_q == DROP;
  assign claim_o = state_q inside {CLAIM, BURST};
  assign access_o = '{sending_q, is_write_q, control_q, {address_q, 2'b0}, word_i};

  always_ff @(posedge clk_i) begin
    paired_q <= pairing_i.on && (paired_q || state_q == IDLE);
    in_sequence_q <= header.sequence_number == expected_o;
    is_write_q <= header.operation == 2'(LINK_WRITE);
    finish_q <= 1'b0;
    if (state_q == PARSE || reply_i.done) index_q <= index_q + 1'b1;
    if (sends) begin
      address_q <= address_q + 1'b1;
      unsent_q  <= unsent_q - 1'b1;
      sending_q <= unsent_q != 1;
    end
    if (reply_i.done) unanswered_q <= unanswered_q - 1'b1;

    unique case (state_q)
      IDLE: begin
        index_q <= AT_SIZE;
        if (word_valid_i && room_i) state_q <= PARSE;
      end
      PARSE: begin
        // The address is the header's last word.
        {control_q, address_q} <= {word_i[31], word_i[BUS_ADDRESS_BITS-1:2]};
        if (index_q == AT_DATA - 1'b1) state_q <= DECIDE;
      end
      DECIDE: begin
        {unsent_q, unanswered_q} <= {2{header.words}};
        if (paired_q && header.solicits) {state_q, finish_q} <= {FINISH, 1'b1};
        else state_q <= paired_q && header.commands ? AWAIT : DROP;
      end
      AWAIT: if (header.operation != 2'(LINK_WAIT) || attention_i || more_i) state_q <= CLAIM;
      CLAIM:
      if (granted_i) begin
        if (!paired_q) state_q <= DROP;
        else if (is_write_q && !in_sequence_q) {state_q, finish_q} <= {FINISH, 1'b1};
        else {state_q, sending_q} <= {BURST, 1'b1};
      end
      BURST:
      if (reply_i.done && unanswered_q == 1) begin
        if (is_write_q) expected_o <= expected_o + 1'b1;
        {state_q, finish_q} <= {FINISH, 1'b1};
      end
      FINISH: if (commit_o) state_q <= DROP;
      DROP: state_q <= IDLE;
    endcase

    if (rst_i || rewind_i) expected_o <= '0;
    if (rst_i) {state_q, sending_q, finish_q} <= {IDLE, 2'b0};
  end

  if (DATAGRAM_ADDRESS != DATAGRAM_HEADER_WORDS - 1) begin : g_moved_address
    $error("the address must be the last word of a datagram's header");
  end

`ifdef HEDDLE_ASSERTIONS
  always_ff @(posedge clk_i) if (!rst_i) begin
    if (word_ready_o) takes_only_valid_words: assert (word_valid_i);
    if (access_o.valid || reply_i.done)
      bursts_only_with_the_key: assert (state_q == BURST && granted_i && pairing_i.on);
  end
`endif
endmodule

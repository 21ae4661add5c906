// Executes the host's requests, one word at a time, and answers them.
// docs/reference/link.md has the frames.
//
// It needs whole frames with a right CRC, one symbol at a time. It keeps a bus request steady until
// it is done, however long that takes. A write is applied only if it has the expected sequence
// number, so a frame that the host sends twice takes effect once.
module heddle_command_processor
  import heddle_pkg::*;
  import heddle_port_pkg::*;
  import heddle_link_pkg::*;
(
    input  logic         clk_i,
    input  logic         rst_i,
    input  logic         attention_i,  // Ends a wait

    input  logic         request_valid_i,
    input  symbol_t      request_i,
    output logic         request_pop_o,
    output logic         reply_valid_o,
    output symbol_t      reply_o,
    input  logic         reply_taken_i,

    output bus_request_t bus_o,
    input  bus_reply_t   bus_i
);
  typedef enum logic [3:0] {
    OPERATION, SEQUENCE, COUNT, ADDRESS, TAKE_WORD, WRITE, SKIP, AWAIT,
    HEADER, READ, SEND_WORD, SEND_OWNER, FINISH, DISCARD
  } state_e;

  state_e state_q, after_words;
  logic [3:0] operation_q;
  logic [2:0] operation;
  logic [1:0] byte_q;
  logic [7:0] sequence_q, expected_q;
  logic [6:0] words_q;
  logic [BUS_ADDRESS_BITS-1:2] address_q;
  logic [31:0] word_q, shifted, owner_q;
  logic control_q, is_write, is_claim, applies;

  assign operation = operation_q[2:0];
  assign is_write = operation == 3'(LINK_WRITE);
  assign is_claim = operation == 3'(LINK_CLAIM);
  assign after_words = (operation_q & 4'(LINK_WITH_OWNER)) != '0 ? SEND_OWNER : FINISH;
  assign applies = is_write && sequence_q == expected_q;
  assign shifted = {request_i.data, word_q[31:8]};

  assign request_pop_o = request_valid_i &&
      state_q inside {OPERATION, SEQUENCE, COUNT, ADDRESS, TAKE_WORD, SKIP, DISCARD};
  assign bus_o = '{
          valid: state_q inside {WRITE, READ},
          write: is_write,
          control: control_q,
          address: {address_q, 2'b0},
          data: word_q
      };

  assign reply_valid_o = state_q inside {HEADER, SEND_WORD, SEND_OWNER, FINISH};
  assign reply_o.ends = state_q == FINISH;
  assign reply_o.data = state_q == SEND_OWNER ? owner_q[7:0] : state_q != HEADER ? word_q[7:0] :
      byte_q[1] ? expected_q : byte_q[0] ? sequence_q : 8'(operation_q);

  // The owner word rotates by a byte as each is sent, so after four it is as it was.
  always_ff @(posedge clk_i)
    if (rst_i) owner_q <= '0;
    else if (state_q == SEND_OWNER ? reply_taken_i :
             state_q == ADDRESS && is_claim && request_valid_i)
      owner_q <= {state_q == SEND_OWNER ? owner_q[7:0] : request_i.data, owner_q[31:8]};

  always_ff @(posedge clk_i) begin
    if (request_pop_o || reply_taken_i) begin
      word_q <= shifted;
      byte_q <= byte_q + 1'b1;
    end
    if (bus_i.done) begin
      word_q <= bus_i.data;
      address_q <= address_q + 1'b1;
      words_q <= words_q - 1'b1;
    end

    unique case (state_q)
      OPERATION:
      if (request_valid_i) begin
        operation_q <= request_i.data[3:0];
        state_q <= (request_i.data & ~8'(LINK_WITH_OWNER)) inside
            {8'(LINK_READ), 8'(LINK_WRITE), 8'(LINK_WAIT), 8'(LINK_CLAIM)} ? SEQUENCE : DISCARD;
      end
      SEQUENCE:
      if (request_valid_i) begin
        sequence_q <= request_i.data;
        state_q <= COUNT;
      end
      COUNT:
      if (request_valid_i) begin
        words_q <= request_i.data[6:0];
        byte_q  <= '0;
        state_q <= request_i.data != '0 && request_i.data <= 8'(LINK_MAX_WORDS) ? ADDRESS : DISCARD;
      end
      ADDRESS:
      if (request_valid_i && byte_q == '1) begin
        address_q <= shifted[BUS_ADDRESS_BITS-1:2];
        control_q <= shifted[31];
        state_q   <= applies ? TAKE_WORD : SKIP;
      end
      TAKE_WORD: if (request_valid_i && byte_q == '1) state_q <= WRITE;
      WRITE:
      if (bus_i.done) begin
        if (words_q == 1) expected_q <= expected_q + 1'b1;
        state_q <= words_q == 1 ? SKIP : TAKE_WORD;
      end
      AWAIT: begin
        byte_q <= '0;
        if (operation != 3'(LINK_WAIT) || attention_i || request_valid_i) state_q <= HEADER;
      end
      HEADER:
      if (reply_taken_i && byte_q[1]) begin
        byte_q  <= '0;
        state_q <= is_write || is_claim ? after_words : READ;
      end
      READ: if (bus_i.done) state_q <= SEND_WORD;
      SEND_WORD: if (reply_taken_i && byte_q == '1) state_q <= words_q == '0 ? after_words : READ;
      SEND_OWNER: if (reply_taken_i && byte_q == '1) state_q <= FINISH;
      FINISH: if (reply_taken_i) state_q <= OPERATION;
      default: ;
    endcase

    // A frame that ends too early gets no answer.
    if (request_pop_o && request_i.ends) state_q <= state_q == SKIP ? AWAIT : OPERATION;
    if (rst_i) begin
      state_q <= OPERATION;
      expected_q <= '0;
    end
  end

`ifdef HEDDLE_ASSERTIONS
  always_ff @(posedge clk_i) if (!rst_i) begin
    if (bus_i.done) bus_answers_only_a_request: assert (bus_o.valid);
    if (bus_o.valid && bus_o.write) writes_only_in_sequence: assert (sequence_q == expected_q);
  end
`endif
endmodule

// Turns a frame into the link's bytes: escapes them, and appends the CRC and the flag.
//
// A byte takes at least three cycles, and holds steady from valid_o until the cycle of ready_i. The
// symbol that ends the frame is taken only when the trailer has been loaded.
module heddle_frame_sender
  import heddle_pkg::*;
  import heddle_link_pkg::*;
(
    input  logic       clk_i,
    input  logic       rst_i,
    input  logic       valid_i,  // symbol_i holds steady until it is taken
    input  symbol_t    symbol_i,
    output logic       taken_o,

    output logic       valid_o,
    output logic [7:0] data_o,
    input  logic       ready_i
);
  typedef enum logic [1:0] {LOAD, EXAMINE, ESCAPE, SEND} state_e;

  state_e state_q;
  logic [31:0] crc_q;
  logic [2:0] trailer_q;  // Bytes loaded after the frame's last: four of CRC, then the flag
  logic [7:0] byte_q;
  logic is_flag;

  assign is_flag = trailer_q == 5;
  assign taken_o = state_q == EXAMINE && (trailer_q == '0 || is_flag);
  assign valid_o = state_q inside {ESCAPE, SEND};
  assign data_o  = state_q == ESCAPE ? 8'(LINK_ESCAPE) : byte_q;

  always_ff @(posedge clk_i) begin
    unique case (state_q)
      LOAD:
      if (valid_i) begin
        byte_q <= !symbol_i.ends ? symbol_i.data : trailer_q[2] ? 8'(LINK_FLAG) : ~crc_q[7:0];
        if (symbol_i.ends) trailer_q <= trailer_q + 1'b1;
        state_q <= EXAMINE;
      end
      EXAMINE: begin
        // In the trailer, the CRC register is fed its own low byte. That cancels the byte, so the
        // step is a plain shift, which brings the next byte of the CRC down.
        crc_q   <= crc_step(crc_q, trailer_q != '0 ? ~byte_q : byte_q);
        state_q <= !is_flag && byte_q inside {8'(LINK_FLAG), 8'(LINK_ESCAPE)} ? ESCAPE : SEND;
      end
      ESCAPE:
      if (ready_i) begin
        byte_q  <= byte_q ^ 8'(LINK_ESCAPE_XOR);
        state_q <= SEND;
      end
      SEND: if (ready_i) state_q <= LOAD;
    endcase

    if (rst_i || (state_q == SEND && is_flag)) {crc_q, trailer_q} <= {CRC_START, 3'd0};
    if (rst_i) state_q <= LOAD;
  end

`ifdef HEDDLE_ASSERTIONS
  always_ff @(posedge clk_i) if (!rst_i) begin
    if (taken_o) takes_only_a_valid_symbol: assert (valid_i);
    if ($past(valid_o && !ready_i && !rst_i))
      byte_holds_steady: assert (valid_o && $stable(data_o));
    if (valid_o && data_o == 8'(LINK_FLAG)) flag_only_ends_a_frame: assert (is_flag);
  end
`endif
endmodule

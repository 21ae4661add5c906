// Turns a frame into the link's bytes: escapes them, and appends the CRC and the flag.
module frame_sender
  import heddle_pkg::*;
  import link_pkg::*;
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
  logic [31:0] crc_q;
  logic [2:0] crc_sent_q;
  logic [7:0] data;
  logic escapes_q, loads, sends_flag;

  assign data = symbol_i.ends ? ~crc_q[7:0] : symbol_i.data;
  assign sends_flag = crc_sent_q[2];
  assign loads = valid_i && !valid_o;
  assign taken_o = loads && (!symbol_i.ends || sends_flag);

  logic [7:0] byte_q;
  logic special;

  assign special = data inside {8'(LINK_FLAG), 8'(LINK_ESCAPE)};
  assign data_o  = escapes_q ? 8'(LINK_ESCAPE) : byte_q;

  always_ff @(posedge clk_i) begin
    if (loads) begin
      valid_o <= 1'b1;
      escapes_q <= special && !sends_flag;
      byte_q <= sends_flag ? 8'(LINK_FLAG) : special ? data ^ 8'(LINK_ESCAPE_XOR) : data;
      if (symbol_i.ends) crc_sent_q <= sends_flag ? '0 : crc_sent_q + 1'b1;
    end else if (ready_i) begin
      valid_o   <= escapes_q;
      escapes_q <= 1'b0;
    end

    // Feeding the register its own low byte shifts the next one down.
    if (rst_i || (loads && sends_flag)) crc_q <= CRC_START;
    else if (loads) crc_q <= crc_step(crc_q, symbol_i.ends ? crc_q[7:0] : symbol_i.data);
    if (rst_i) {valid_o, escapes_q, crc_sent_q} <= '0;
  end
endmodule

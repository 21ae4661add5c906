// Turns the link's bytes into frames. A frame goes into a ring as it arrives, and can be read only
// once its CRC has proved right; a bad one is taken back. The CRC's bytes stay in the frame.
//
// It takes a byte in any cycle. A sender that ignores room_o loses the frame that overflows the
// ring, and nothing else. The reader may pop only while valid_o is high.
module heddle_frame_receiver
  import heddle_pkg::*;
  import heddle_link_pkg::*;
(
    input  logic       clk_i,
    input  logic       rst_i,
    input  logic       valid_i,
    input  logic [7:0] data_i,
    output logic       room_o,

    output logic       valid_o,  // Drops for a cycle after each pop
    output symbol_t    symbol_o,
    input  logic       pop_i
);
  logic [$clog2(LINK_BUFFER_BYTES)-1:0] write_q, after_write, published_q, read_q;
  logic [31:0] crc_q;
  logic escaped_q, overflowed_q, is_flag, is_escape;
  logic [7:0] data;

  assign is_flag = data_i == 8'(LINK_FLAG);
  assign is_escape = data_i == 8'(LINK_ESCAPE);
  assign data = escaped_q ? data_i ^ 8'(LINK_ESCAPE_XOR) : data_i;
  assign after_write = write_q + 1'b1;

  // If the ring is full of one unfinished frame, no reader will ever make room. That frame is lost
  // anyway, so room_o stays high to let the sender finish it.
  logic full;
  assign full   = after_write == read_q;
  assign room_o = !full || published_q == read_q;

  heddle_ram #(.WIDTH($bits(symbol_t)), .DEPTH(LINK_BUFFER_BYTES)) ring (
      .clk_i,
      .write_i(valid_i),
      .write_address_i(write_q),
      .write_data_i({is_flag, data}),
      .read_address_i(read_q),
      .read_data_o(symbol_o)
  );

  always_ff @(posedge clk_i) begin
    if (valid_i) begin
      escaped_q <= is_escape;
      if (is_flag) begin
        if (crc_q == CRC_RESIDUE && !overflowed_q && !escaped_q && !full) begin
          write_q <= after_write;
          published_q <= after_write;
        end else write_q <= published_q;
        overflowed_q <= 1'b0;
      end else if (!is_escape) begin
        if (full) overflowed_q <= 1'b1;
        else write_q <= after_write;
      end
    end

    if (rst_i || (valid_i && is_flag)) crc_q <= CRC_START;
    else if (valid_i && !is_escape) crc_q <= crc_step(crc_q, data);

    if (pop_i) read_q <= read_q + 1'b1;
    valid_o <= !pop_i && read_q != published_q;
    if (rst_i) {write_q, published_q, read_q, escaped_q, overflowed_q, valid_o} <= '0;
  end

`ifdef HEDDLE_ASSERTIONS
  always_ff @(posedge clk_i) if (!rst_i) begin
    if (pop_i) pops_only_a_valid_symbol: assert (valid_o);
    if (valid_o) shows_only_checked_frames: assert (read_q != published_q);
  end
`endif
endmodule

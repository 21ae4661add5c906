// Sends each slot to the PHY as a frame: the preamble, the bytes, their CRC, and then a pause.
//
// A byte holds steady until the cycle of ready_i, and within a frame the next follows at once. No
// frame of Heddle's is short enough to need padding.
module heddle_mac_sender
  import heddle_link_pkg::*;
  import heddle_ethernet_pkg::*;
#(
    parameter int unsigned CYCLES_PER_BYTE = 1  // Of the PHY
) (
    input  logic        clk_i,
    input  logic        rst_i,
    input  logic        word_valid_i,
    input  logic [31:0] word_i,
    output logic        word_ready_o,
    output logic        drop_o,

    output logic        valid_o,
    output logic [7:0]  data_o,
    input  logic        ready_i
);
  localparam int unsigned PREAMBLE_BYTES = 8, GAP_CYCLES = 12 * CYCLES_PER_BYTE;

  typedef enum logic [2:0] {IDLE, LEAD, BYTES, CRC, GAP} state_e;

  state_e state_q;
  logic [$clog2(GAP_CYCLES)-1:0] count_q;  // Its low bits are the byte's place in its word
  index_t words_q;
  logic [31:0] word_q, crc_q;
  logic is_last_q;

  always_ff @(posedge clk_i) begin
    {word_ready_o, drop_o} <= '0;
    is_last_q <= words_q == 1;
    if (!valid_o || ready_i) begin
      valid_o <= state_q inside {LEAD, BYTES, CRC};
      count_q <= count_q + 1'b1;
      unique case (state_q)
        IDLE: begin
          {count_q, crc_q} <= {$bits(count_q)'(0), CRC_START};
          {word_q, words_q} <= {word_i >> 16, index_t'(word_i)};
          word_ready_o <= word_valid_i;
          if (word_valid_i) state_q <= LEAD;
        end
        LEAD: begin
          data_o <= PREAMBLE;
          if (32'(count_q) == PREAMBLE_BYTES - 1) begin
            data_o  <= START_OF_FRAME;
            count_q <= 2;
            state_q <= BYTES;
          end
        end
        BYTES: begin
          data_o <= word_q[7:0];
          crc_q  <= crc_step(crc_q, word_q[7:0]);
          word_q <= word_q >> 8;
          if (count_q[1:0] == '1) begin
            word_q <= word_i;
            words_q <= words_q - 1'b1;
            {word_ready_o, drop_o} <= {1'b1, is_last_q};
            if (is_last_q) state_q <= CRC;
          end
        end
        CRC: begin
          data_o <= ~crc_q[7:0];
          crc_q  <= crc_q >> 8;
          if (count_q[1:0] == '1) {state_q, count_q} <= {GAP, $bits(count_q)'(0)};
        end
        default: if (32'(count_q) == GAP_CYCLES - 1) state_q <= IDLE;
      endcase
    end
    if (rst_i) {state_q, valid_o} <= {IDLE, 1'b0};
  end

`ifdef HEDDLE_ASSERTIONS
  always_ff @(posedge clk_i) if (!rst_i) begin
    if (state_q == BYTES) never_runs_dry: assert (word_valid_i);
  end
`endif
endmodule

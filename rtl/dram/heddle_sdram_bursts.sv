// Moves bursts of 32-bit words over the pins of a 16-bit SDRAM. Each pin has one register outside.
//
// Each word of a burst is first announced. For a write, the client must supply the data
// WRITE_DATA_CYCLES later. DELIVERY_CYCLES after its announcement the word is delivered, with its
// data if it is a read. Nothing here can wait.
module heddle_sdram_bursts
  import heddle_sdram_pkg::*;
(
    input  logic           clk_i,
    input  logic           rst_i,
    input  logic           warm_i,
    input  logic           restart_i,
    output logic           ready_o,

    input  burst_t         burst_i,
    output logic           takes_o,
    output beat_t          announced_o,
    input  write_word_t    write_i,
    output beat_t          delivered_o,
    output logic [31:0]    read_data_o,

    output sdram_command_t command_o,
    output logic [15:0]    data_o,
    output logic [1:0]     mask_o,  // DQM: the chip ignores these bytes of data_o
    output logic           drive_o,
    input  logic [15:0]    data_i
);
  // The command's pad, the chip, and the two halves of the word.
  localparam int unsigned DELIVERY_CYCLES = WRITE_DATA_CYCLES + 1 + CAS_LATENCY + 2;

  sdram_command_t planned;
  logic [15:0] high_out_q, low_in_q;
  logic [1:0] high_mask_q;
  logic second_half_q;
  beat_t [DELIVERY_CYCLES-1:0] beats_q;

  heddle_sdram_scheduler scheduler (
      .clk_i,
      .rst_i,
      .warm_i,
      .restart_i,
      .ready_o,
      .burst_i,
      .takes_o,
      .command_o(planned),
      .beat_o(announced_o)
  );

  heddle_delay #(.WIDTH($bits(sdram_command_t)), .CYCLES(WRITE_DATA_CYCLES)) wait_for_data (
      .clk_i, .d_i(planned), .q_o(command_o)
  );
  assign delivered_o = beats_q[DELIVERY_CYCLES-1];

  always_ff @(posedge clk_i) begin
    second_half_q <= command_o.kind == SDRAM_WRITE;
    high_out_q <= write_i.data[31:16];
    high_mask_q <= command_o.kind == SDRAM_WRITE ? ~write_i.bytes[3:2] : '0;
    low_in_q <= data_i;
    beats_q <= {beats_q[DELIVERY_CYCLES-2:0], announced_o};
    if (rst_i) for (int n = 0; n < DELIVERY_CYCLES; n++) beats_q[n].valid <= 1'b0;
  end

  assign drive_o = command_o.kind == SDRAM_WRITE || second_half_q;
  assign data_o = second_half_q ? high_out_q : write_i.data[15:0];
  assign mask_o = command_o.kind == SDRAM_WRITE ? ~write_i.bytes[1:0] : high_mask_q;
  assign read_data_o = {data_i, low_in_q};

`ifdef HEDDLE_ASSERTIONS
  always_ff @(posedge clk_i) if (!rst_i && ready_o) begin
    if (second_half_q) word_has_the_pins_for_two_cycles: assert (command_o.kind != SDRAM_WRITE);
  end
`endif
endmodule

// A register in the pad of each of the SDRAM's pins, so that their timing is the same in every
// build. The clock leaves through a pad's register too, and so takes as long as the others.
module sdram_pads
  import heddle_sdram_pkg::*;
#(
    parameter bit EARLY_DATA = 1'b0  // Read data arrives a cycle before the controller expects it
) (
    input  logic           clk_i,
    input  logic           chip_clk_i,
    input  logic           rst_i,
    input  sdram_command_t command_i,
    input  logic [15:0]    data_i,
    input  logic [1:0]     mask_i,
    input  logic           drive_i,
    output logic [15:0]    data_o,

    output logic           clock_pin_o,
    output sdram_command_t command_pins_o,
    output logic [1:0]     mask_pins_o,
    inout  wire  [15:0]    data_pins_io
);
  sdram_command_t command;
  logic [15:0] captured;

  ODDRX1F clock_pad (.SCLK(chip_clk_i), .D0(1'b1), .D1(1'b0), .RST(1'b0), .Q(clock_pin_o));

  // These registers power up as ones, which is a NOP with the data pins released.
  assign command = '{rst_i ? SDRAM_NOP : command_i.kind, command_i.bank, command_i.address};

  for (genvar n = 0; n < $bits(command); n++) begin : g_command
    OFS1P3BX pad (.SCLK(clk_i), .SP(1'b1), .PD(1'b0), .D(command[n]), .Q(command_pins_o[n]));
  end

  // The chips want DQM high from power-up until their mode is set.
  logic starting_q;
  logic [1:0] mask;

  assign mask = rst_i || starting_q ? '1 : mask_i;

  always_ff @(posedge clk_i) starting_q <= rst_i || (starting_q && command_i.kind != SDRAM_MODE);

  for (genvar n = 0; n < 2; n++) begin : g_mask
    OFS1P3BX pad (.SCLK(clk_i), .SP(1'b1), .PD(1'b0), .D(mask[n]), .Q(mask_pins_o[n]));
  end

  for (genvar n = 0; n < 16; n++) begin : g_data
    logic outgoing, released, incoming;

    OFS1P3BX out (.SCLK(clk_i), .SP(1'b1), .PD(1'b0), .D(data_i[n]), .Q(outgoing));
    OFS1P3BX enable (.SCLK(clk_i), .SP(1'b1), .PD(1'b0), .D(rst_i || !drive_i), .Q(released));
    IFS1P3BX in (.SCLK(clk_i), .SP(1'b1), .PD(1'b0), .D(incoming), .Q(captured[n]));
    BB pad (.I(outgoing), .T(released), .O(incoming), .B(data_pins_io[n]));
  end

  heddle_delay #(.WIDTH(16), .CYCLES(32'(EARLY_DATA))) realign (
      .clk_i, .d_i(captured), .q_o(data_o)
  );
endmodule

// Models of the ECP5 primitives that boards name.
// verilator lint_off DECLFILENAME
// verilator lint_off UNUSED

module EHXPLLL #(
    parameter int CLKI_DIV = 1, CLKFB_DIV = 1, CLKOP_DIV = 1, CLKOS_DIV = 1, CLKOS2_DIV = 1,
    parameter int CLKOP_CPHASE = 0, CLKOS_CPHASE = 0, CLKOS2_CPHASE = 0, CLKOS2_FPHASE = 0,
    parameter FEEDBK_PATH = "", CLKOS_ENABLE = "", CLKOS2_ENABLE = ""
) (
    input  logic CLKI, CLKFB, RST, STDBY,
    output logic CLKOP, CLKOS, CLKOS2, LOCK
);
  localparam int DETECTOR_KHZ = 25_000 / CLKI_DIV;
  localparam int OSCILLATOR_KHZ = DETECTOR_KHZ * CLKFB_DIV * CLKOP_DIV;
  localparam int OUTPUT_KHZ = OSCILLATOR_KHZ / CLKOS_DIV, MHZ = heddle_config_pkg::CLOCK_MHZ;

  // The oscillator must keep 3% from the ends of its range.
  if (DETECTOR_KHZ < 10_000 || OSCILLATOR_KHZ < 412_000 || OSCILLATOR_KHZ > 776_000 ||
      CLKOS2_CPHASE > 127 || CLKOS2_DIV != CLKOS_DIV ||
      OUTPUT_KHZ < 1000 * MHZ || OUTPUT_KHZ > 1005 * MHZ) begin : g_bad
    $error("the PLL is out of range, or does not make clock_mhz or up to 0.5%% more");
  end

  initial board_pkg::sdram_delay_ps =
      (8 * (CLKOS2_CPHASE - CLKOS_CPHASE) + CLKOS2_FPHASE) * 1_250_000 / (OSCILLATOR_KHZ / 100);

  assign CLKOP = 1'b0;
  assign CLKOS = CLKI;
  assign CLKOS2 = !CLKI;
  assign LOCK = !RST && !STDBY;
endmodule

module BB (input logic I, T, output logic O, inout wire B);
  assign B = T ? 1'bz : I;
  assign O = B;
endmodule

module OFS1P3BX (input logic SCLK, SP, PD, D, output logic Q);
  initial Q = 1'b1;
  always @(posedge SCLK) if (SP || PD) Q <= D || PD;
endmodule

module IFS1P3BX (input logic SCLK, SP, PD, D, output logic Q);
  OFS1P3BX same (.*);
endmodule

// Only for constant inputs: the real one has registers in front.
module ODDRX1F (input logic SCLK, RST, D0, D1, output logic Q);
  assign Q = !RST && (SCLK ? D0 : D1);
endmodule

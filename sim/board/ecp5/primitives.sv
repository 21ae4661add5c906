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
  localparam int DETECTOR_MHZ = 25 / CLKI_DIV;
  localparam int OSCILLATOR_MHZ = DETECTOR_MHZ * CLKFB_DIV * CLKOP_DIV;

  if (DETECTOR_MHZ < 10 || OSCILLATOR_MHZ < 400 || OSCILLATOR_MHZ > 800 || CLKOS2_CPHASE > 127 ||
      CLKOS_DIV * config_pkg::CLOCK_MHZ != OSCILLATOR_MHZ || CLKOS2_DIV != CLKOS_DIV) begin : g_bad
    $error("the PLL is out of range, or does not make clock_mhz");
  end

  initial board_pkg::sdram_delay_ps =
      (8 * (CLKOS2_CPHASE - CLKOS_CPHASE) + CLKOS2_FPHASE) * 125_000 / OSCILLATOR_MHZ;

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

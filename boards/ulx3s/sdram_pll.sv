// Makes the fast SDRAM's clocks: one for its controller, and a copy for the chip whose phase moves.
//
// The PLL triples its reference, which is a half of the core's clock or, when slow, a third. So the
// rate changes without a clock multiplexer, and the clocks stay locked to the core's.
module sdram_pll
  import heddle_sdram_pkg::*;
(
    input  logic         clk_i,
    input  pll_control_t control_i,
    output logic         sdram_clk_o,
    output logic         chip_clk_o,
    output logic         locked_o
);
  // The oscillator runs at 9 times the core's clock, or 6. A step of the phase is an eighth of its
  // period, so a 48th of the outputs'. docs/boards/sdram.md works out the margins of the phases.
  localparam int unsigned DIVIDER = 6, OWN_PHASE = 35;
  localparam int unsigned PHASE = 8 * (DIVIDER - 1) + OWN_PHASE;

  // The build's constraints name this net.
  (* keep *) logic reference_q = 1'b0;
  logic rested_q = 1'b0;

  always @(posedge clk_i) begin
    rested_q <= !reference_q && !rested_q;
    reference_q <= !reference_q && (rested_q || !control_i.slow);
  end

  (* ICP_CURRENT = "12", LPF_RESISTOR = "8", MFG_ENABLE_FILTEROPAMP = "1", MFG_GMCREF_SEL = "2" *)
  EHXPLLL #(
      .CLKI_DIV(1),
      .CLKFB_DIV(3),
      .FEEDBK_PATH("CLKOP"),
      .CLKOP_DIV(DIVIDER),
      .CLKOP_CPHASE(DIVIDER - 1),
      .CLKOS_ENABLE("DISABLED"),  // Left out, it reaches ecppack as an empty word
      .CLKOS2_ENABLE("ENABLED"),
      .CLKOS2_DIV(DIVIDER),
      .CLKOS2_CPHASE(PHASE / 8),
      .CLKOS2_FPHASE(PHASE % 8),
      .DPHASE_SOURCE("ENABLED"),
      .PLLRST_ENA("ENABLED")
  ) primitive_pll (
      .CLKI(reference_q),
      .CLKFB(sdram_clk_o),
      .CLKOP(sdram_clk_o),
      // verilator lint_off PINCONNECTEMPTY
      .CLKOS(),
      // verilator lint_on PINCONNECTEMPTY
      .CLKOS2(chip_clk_o),
      .LOCK(locked_o),
      .RST(control_i.rst),
      .STDBY(1'b0),
      .PHASESEL1(1'b0),  // 01 is CLKOS2
      .PHASESEL0(1'b1),
      .PHASEDIR(control_i.earlier),
      .PHASESTEP(control_i.step),
      .PHASELOADREG(1'b0)
  );
endmodule

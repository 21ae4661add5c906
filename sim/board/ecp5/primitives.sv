// Models of the ECP5 primitives that boards name.
// verilator lint_off DECLFILENAME
// verilator lint_off UNUSED

module EHXPLLL #(
    parameter int CLKI_DIV = 1, CLKFB_DIV = 1, CLKOP_DIV = 1, CLKOS_DIV = 1, CLKOS2_DIV = 1,
    parameter int CLKOP_CPHASE = 0, CLKOS_CPHASE = 0, CLKOS2_CPHASE = 0, CLKOS2_FPHASE = 0,
    parameter FEEDBK_PATH = "", CLKOS_ENABLE = "", CLKOS2_ENABLE = "",
    parameter DPHASE_SOURCE = "DISABLED", PLLRST_ENA = "DISABLED"
) (
    input  logic CLKI, CLKFB, RST, STDBY, PHASESEL1, PHASESEL0, PHASEDIR, PHASESTEP, PHASELOADREG,
    output logic CLKOP, CLKOS, CLKOS2, LOCK
);
  import heddle_config_pkg::*;

  localparam bit FOR_SDRAM = 64'(DPHASE_SOURCE) != "DISABLED";
  localparam int OWN_PHASE = 8 * (CLKOS2_CPHASE - (FOR_SDRAM ? CLKOP_CPHASE : CLKOS_CPHASE)) +
      CLKOS2_FPHASE;

  // The oscillator must keep 3% from the ends of its range.
  function automatic logic in_range(int detector_khz);
    return detector_khz >= 10_000 && CLKOS2_CPHASE <= 127 &&
        detector_khz * CLKFB_DIV * CLKOP_DIV >= 412_000 &&
        detector_khz * CLKFB_DIV * CLKOP_DIV <= 776_000;
  endfunction

  if (!FOR_SDRAM) begin : g_core
    localparam int OSCILLATOR_KHZ = 25_000 / CLKI_DIV * CLKFB_DIV * CLKOP_DIV;
    localparam int OUTPUT_KHZ = OSCILLATOR_KHZ / CLKOS_DIV;

    if (!in_range(25_000 / CLKI_DIV) || CLKOS2_DIV != CLKOS_DIV ||
        OUTPUT_KHZ < 1000 * CLOCK_MHZ || OUTPUT_KHZ > 1005 * CLOCK_MHZ) begin : g_bad
      $error("the PLL is out of range, or does not make clock_mhz or up to 0.5%% more");
    end

    if (FAST_SDRAM == 0) begin : g_clocks_the_chip
      initial board_pkg::sdram_period_ps = 1_000_000 / CLOCK_MHZ;
      initial board_pkg::sdram_delay_ps = OWN_PHASE * 1_250_000 / (OSCILLATOR_KHZ / 100);
    end

    assign CLKOP = 1'b0;
    assign CLKOS = CLKI;
    assign CLKOS2 = !CLKI;
    assign LOCK = !RST && !STDBY;
  end else begin : g_sdram
    localparam int LOCK_CYCLES = 100;

    if (!in_range(CLOCK_MHZ * 1005 / 2) || !in_range(CLOCK_MHZ * 1000 / 3) || CLKI_DIV != 1 ||
        CLKFB_DIV != 3 || CLKOS2_DIV != CLKOP_DIV || 64'(PLLRST_ENA) == "DISABLED") begin : g_bad
      $error("the SDRAM's PLL is out of range, or does not triple its reference");
    end

    // It measures its reference in the core's cycles, and locks some time after a change.
    int period = 2, since_edge = 0, locked_for = 0, phase = OWN_PHASE;
    logic reference_q = 1'b0, step_q = 1'b0;

    always @(posedge board_pkg::core_clock) begin
      {reference_q, step_q} <= {CLKI, PHASESTEP};
      since_edge <= CLKI && !reference_q ? 1 : since_edge + 1;
      if (locked_for < LOCK_CYCLES) locked_for <= locked_for + 1;
      if (CLKI && !reference_q && since_edge != period) {period, locked_for} <= {since_edge, 32'd0};
      if (RST) locked_for <= 0;
      if (step_q && !PHASESTEP && {PHASESEL1, PHASESEL0} == 2'b01)
        phase <= PHASEDIR ? phase - 1 : phase + 1;
      board_pkg::sdram_period_ps <= 1_000_000 * period / 3 / CLOCK_MHZ;
      board_pkg::sdram_delay_ps <= 1_000_000 * period / 3 / CLOCK_MHZ * phase / (8 * CLKOP_DIV);
    end

    assign CLKOP = period == 2 ? board_pkg::fast_clock : board_pkg::core_clock;
    assign CLKOS = 1'b0;
    assign CLKOS2 = !CLKOP && LOCK;
    assign LOCK = locked_for == LOCK_CYCLES;
  end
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

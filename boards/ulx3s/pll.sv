// Makes the core's clock from the board's 25 MHz, and a copy for the SDRAM that is DELAY_PS later.
module pll #(
    parameter int unsigned MHZ = 60,
    parameter int unsigned DELAY_PS = 0
) (
    input  logic clock_25mhz_i,
    output logic clk_o,
    output logic delayed_clk_o,
    output logic locked_o
);
  localparam int unsigned BOARD_KHZ = 25_000, KHZ = 1000 * MHZ;

  // Finds a multiple of `step` that divides down to the clock, or to `excess` above it at most. The
  // oscillator's range is 400 to 800 MHz; this keeps 25 away from its ends, and prefers the middle.
  function automatic int unsigned oscillator_khz(int unsigned step, int unsigned excess);
    for (int unsigned away = 0; away <= 175_000; away += step) begin
      if ((600_000 + away) % KHZ <= (600_000 + away) / KHZ * excess) return 600_000 + away;
      if ((600_000 - away) % KHZ <= (600_000 - away) / KHZ * excess) return 600_000 - away;
    end
    return 0;
  endfunction

  // Only the range's ends give exactly 80 MHz, so that becomes 80.36. The phase detector needs
  // 10 MHz, which leaves half the board's clock as the finest step.
  localparam int unsigned REFERENCE_DIVIDER = oscillator_khz(BOARD_KHZ, 0) != 0 ? 1 : 2;
  localparam int unsigned STEP = BOARD_KHZ / REFERENCE_DIVIDER;
  localparam int unsigned OSCILLATOR = oscillator_khz(STEP, REFERENCE_DIVIDER == 1 ? 0 : KHZ / 200);
  localparam int unsigned DIVIDER = OSCILLATOR / KHZ;
  // A phase counts eighths of the oscillator's period, and DIVIDER - 1 whole ones mean no delay.
  localparam int unsigned PHASE = 8 * (DIVIDER - 1) + DELAY_PS * (OSCILLATOR / 100) / 1_250_000;

  if (OSCILLATOR == 0 || (MHZ % 5 != 0 && REFERENCE_DIVIDER != 1) || MHZ < 15 || MHZ > 95)
  begin : g_bad_clock
    $error("on the ULX3S, make clock_mhz a multiple of 5 from 15 to 95");
  end

  logic feedback;

  // The loop filter that Project Trellis's ecppll sets. nextpnr would leave it at 0.
  (* ICP_CURRENT = "12", LPF_RESISTOR = "8", MFG_ENABLE_FILTEROPAMP = "1", MFG_GMCREF_SEL = "2" *)
  EHXPLLL #(
      .CLKI_DIV(REFERENCE_DIVIDER),
      .CLKFB_DIV(1),
      .FEEDBK_PATH("CLKOP"),
      .CLKOP_DIV(OSCILLATOR / STEP),
      .CLKOP_CPHASE(OSCILLATOR / STEP - 1),
      .CLKOS_ENABLE("ENABLED"),
      .CLKOS_DIV(DIVIDER),
      .CLKOS_CPHASE(DIVIDER - 1),
      .CLKOS2_ENABLE("ENABLED"),
      .CLKOS2_DIV(DIVIDER),
      .CLKOS2_CPHASE(PHASE / 8),
      .CLKOS2_FPHASE(PHASE % 8)
  ) primitive_pll (
      .CLKI(clock_25mhz_i),
      .CLKFB(feedback),
      .CLKOP(feedback),
      .CLKOS(clk_o),
      .CLKOS2(delayed_clk_o),
      .LOCK(locked_o),
      .RST(1'b0),
      .STDBY(1'b0),
      .PHASESEL1(1'b0),
      .PHASESEL0(1'b0),
      .PHASEDIR(1'b1),
      .PHASESTEP(1'b1),
      .PHASELOADREG(1'b1)
  );
endmodule

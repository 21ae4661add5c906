// Makes the core's clock from the board's 25 MHz, and a copy for the SDRAM that is DELAY_PS later.
module pll #(
    parameter int unsigned MHZ = 60,
    parameter int unsigned DELAY_PS = 0
) (
    input  logic clock_25mhz_i,
    output logic clk_o,
    output logic sdram_clk_o,
    output logic locked_o
);
  localparam int unsigned BOARD_MHZ = 25;

  // The oscillator runs at a multiple of both clocks, from 400 to 800 MHz. The middle is best.
  function automatic int unsigned oscillator_mhz();
    for (int unsigned away = 0; away <= 200; away += BOARD_MHZ) begin
      if ((600 + away) % MHZ == 0) return 600 + away;
      if ((600 - away) % MHZ == 0) return 600 - away;
    end
    return 0;
  endfunction

  localparam int unsigned OSCILLATOR = oscillator_mhz();
  localparam int unsigned DIVIDER = OSCILLATOR / MHZ;
  // A phase counts eighths of the oscillator's period, and DIVIDER - 1 whole ones mean no delay.
  localparam int unsigned PHASE = 8 * (DIVIDER - 1) + DELAY_PS * OSCILLATOR / 125_000;

  if (OSCILLATOR == 0 || MHZ < 15 || MHZ > 95) begin : g_bad_clock
    $error("on the ULX3S, make clock_mhz a multiple of 5 from 15 to 95");
  end

  logic feedback;

  // The loop filter that Project Trellis's ecppll sets. nextpnr would leave it at 0.
  (* ICP_CURRENT = "12", LPF_RESISTOR = "8", MFG_ENABLE_FILTEROPAMP = "1", MFG_GMCREF_SEL = "2" *)
  EHXPLLL #(
      .CLKI_DIV(1),
      .CLKFB_DIV(1),
      .FEEDBK_PATH("CLKOP"),
      .CLKOP_DIV(OSCILLATOR / BOARD_MHZ),
      .CLKOP_CPHASE(OSCILLATOR / BOARD_MHZ - 1),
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
      .CLKOS2(sdram_clk_o),
      .LOCK(locked_o),
      .RST(1'b0),
      .STDBY(1'b0)
  );
endmodule

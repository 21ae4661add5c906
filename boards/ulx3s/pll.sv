// Makes the core's clock from the board's 25 MHz, and one a quarter period earlier for the SDRAM.
module pll #(
    parameter int unsigned MHZ = 60
) (
    input  logic clock_25mhz_i,
    output logic clk_o,
    output logic early_clk_o,
    output logic locked_o
);
  localparam int unsigned STEP_MHZ = 5;
  // The oscillator must run between 400 and 800 MHz.
  localparam int unsigned DIVIDER = 600 / MHZ;
  // Phases count eighths of the oscillator's period; DIVIDER - 1 whole ones mean no shift.
  localparam int unsigned EARLY = 8 * (DIVIDER - 1) - 2 * DIVIDER;

  if (MHZ % STEP_MHZ != 0) begin : g_bad_clock
    $error("on the ULX3S, clock_mhz must be a multiple of 5");
  end

  EHXPLLL #(
      .CLKI_DIV(25 / STEP_MHZ),
      .CLKFB_DIV(MHZ / STEP_MHZ),
      .FEEDBK_PATH("CLKOP"),
      .CLKOP_ENABLE("ENABLED"),
      .CLKOP_DIV(DIVIDER),
      .CLKOP_CPHASE(DIVIDER - 1),
      .CLKOS_ENABLE("ENABLED"),
      .CLKOS_DIV(DIVIDER),
      .CLKOS_CPHASE(EARLY / 8),
      .CLKOS_FPHASE(EARLY % 8)
  ) primitive_pll (
      .CLKI(clock_25mhz_i),
      .CLKFB(clk_o),
      .CLKOP(clk_o),
      .CLKOS(early_clk_o),
      .LOCK(locked_o),
      .RST(1'b0),
      .STDBY(1'b0)
  );
endmodule

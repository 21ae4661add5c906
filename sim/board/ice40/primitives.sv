// Models of the iCE40 primitives that boards name.
// verilator lint_off DECLFILENAME

module SB_PLL40_PAD #(
    parameter FEEDBACK_PATH = "",
    parameter logic [3:0] DIVR = 0,
    parameter logic [6:0] DIVF = 0,
    parameter logic [2:0] DIVQ = 0,
    parameter logic [2:0] FILTER_RANGE = 0
) (
    input  logic PACKAGEPIN, RESETB, BYPASS,
    output logic PLLOUTGLOBAL, LOCK
);
  localparam int OSCILLATOR_MHZ = 12 * (32'(DIVF) + 1);

  // The filter's range 1 is for a phase detector that runs at 12 MHz.
  if (FEEDBACK_PATH != "SIMPLE" || DIVR != 0 || FILTER_RANGE != 1 || OSCILLATOR_MHZ < 533 ||
      OSCILLATOR_MHZ > 1066 || heddle_config_pkg::CLOCK_MHZ << DIVQ != OSCILLATOR_MHZ) begin : g_bad
    $error("the PLL is out of range, or does not make clock_mhz");
  end

  assign PLLOUTGLOBAL = PACKAGEPIN;
  assign LOCK = RESETB && !BYPASS;
endmodule

// It powers up with noise, and its output is noise after a write.
module SB_SPRAM256KA (
    input  logic        CLOCK, WREN, CHIPSELECT, STANDBY, SLEEP, POWEROFF,
    input  logic [13:0] ADDRESS,
    input  logic [15:0] DATAIN,
    input  logic [3:0]  MASKWREN,
    output logic [15:0] DATAOUT
);
  logic [15:0] words[2**14];

  initial for (int n = 0; n < 2**14; n++) words[n] = 16'(n * 40503);

  always @(posedge CLOCK)
    if (CHIPSELECT && !STANDBY && !SLEEP && POWEROFF) begin
      DATAOUT <= WREN ? ~DATAIN : words[ADDRESS];
      for (int n = 0; n < 4; n++) if (WREN && MASKWREN[n]) words[ADDRESS][4*n+:4] <= DATAIN[4*n+:4];
    end
endmodule

// The ports and parameters that Heddle uses of the iCE40's primitives.
// verilator lint_off DECLFILENAME
// verilator lint_off UNUSED
// verilator lint_off UNDRIVEN

(* blackbox *)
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
endmodule

(* blackbox *)
module SB_SPRAM256KA (
    input  logic        CLOCK, WREN, CHIPSELECT, STANDBY, SLEEP, POWEROFF,
    input  logic [13:0] ADDRESS,
    input  logic [15:0] DATAIN,
    input  logic [3:0]  MASKWREN,
    output logic [15:0] DATAOUT
);
endmodule

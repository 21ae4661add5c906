// The ports and parameters that Heddle uses of the ECP5's primitives.
// verilator lint_off DECLFILENAME
// verilator lint_off UNUSED
// verilator lint_off UNDRIVEN

(* blackbox *)
module EHXPLLL #(
    parameter int CLKI_DIV = 1, CLKFB_DIV = 1, CLKOP_DIV = 1, CLKOS_DIV = 1, CLKOS2_DIV = 1,
    parameter int CLKOP_CPHASE = 0, CLKOS_CPHASE = 0, CLKOS2_CPHASE = 0, CLKOS2_FPHASE = 0,
    parameter FEEDBK_PATH = "", CLKOS_ENABLE = "", CLKOS2_ENABLE = "",
    parameter DPHASE_SOURCE = "DISABLED", PLLRST_ENA = "DISABLED"
) (
    input  logic CLKI, CLKFB, RST, STDBY, PHASESEL1, PHASESEL0, PHASEDIR, PHASESTEP, PHASELOADREG,
    output logic CLKOP, CLKOS, CLKOS2, LOCK
);
endmodule

(* blackbox *)
module BB (input logic I, T, output logic O, inout wire B);
endmodule

(* blackbox *)
module IFS1P3BX (input logic SCLK, SP, PD, D, output logic Q);
endmodule

(* blackbox *)
module OFS1P3BX (input logic SCLK, SP, PD, D, output logic Q);
endmodule

(* blackbox *)
module ODDRX1F (input logic SCLK, RST, D0, D1, output logic Q);
endmodule

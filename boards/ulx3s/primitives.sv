// The ports and parameters that Heddle uses of the ECP5's primitives.
// verilator lint_off DECLFILENAME
// verilator lint_off UNUSED
// verilator lint_off UNDRIVEN

(* blackbox *)
module EHXPLLL #(
    parameter int CLKI_DIV = 1, CLKFB_DIV = 1, CLKOP_DIV = 1, CLKOS_DIV = 1,
    parameter int CLKOP_CPHASE = 0, CLKOS_CPHASE = 0, CLKOS_FPHASE = 0,
    parameter FEEDBK_PATH = "", CLKOP_ENABLE = "", CLKOS_ENABLE = ""
) (
    input  logic CLKI, CLKFB, RST, STDBY,
    output logic CLKOP, CLKOS, LOCK
);
endmodule

(* blackbox *)
module BB (
    input  logic I, T,
    output logic O,
    inout  wire  B
);
endmodule

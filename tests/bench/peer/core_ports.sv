// The ports that cpu.sv uses, so that the linters need no copy of the CPU.
// verilator lint_off DECLFILENAME
// verilator lint_off UNUSED
// verilator lint_off UNDRIVEN
module VexRiscv (
    input  logic        clk, reset, timerInterrupt, softwareInterrupt,
    input  logic [31:0] externalResetVector, externalInterruptArray,
    output logic        iBusWishbone_CYC, iBusWishbone_STB, dBusWishbone_CYC, dBusWishbone_STB,
    output logic [29:0] iBusWishbone_ADR, dBusWishbone_ADR,
    output logic [2:0]  iBusWishbone_CTI, dBusWishbone_CTI,
    input  logic [31:0] iBusWishbone_DAT_MISO, dBusWishbone_DAT_MISO,
    input  logic        iBusWishbone_ACK, iBusWishbone_ERR, dBusWishbone_ACK, dBusWishbone_ERR,
    output logic        dBusWishbone_WE,
    output logic [3:0]  dBusWishbone_SEL,
    output logic [31:0] dBusWishbone_DAT_MOSI
);
endmodule

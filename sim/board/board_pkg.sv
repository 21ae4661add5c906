// What a PLL's model works out from its dividers. The simulation itself has no time: the harness
// drives the board's clock pin at the core's rate, and a PLL passes it on.
package board_pkg;
  // verilator lint_off UNUSED
  // verilator lint_off UNDRIVEN
  int unsigned sdram_delay_ps;  // From the core's clock to the SDRAM's
  // verilator lint_on UNDRIVEN
  // verilator lint_on UNUSED
endpackage

// What a PLL's model works out from its dividers. The simulation itself has no time: the harness
// drives the board's clock pin at the core's rate, and a PLL passes it on. The PLL of a fast SDRAM
// gets its clock from the harness too, through this package.
package board_pkg;
  // verilator lint_off UNUSED
  // verilator lint_off UNDRIVEN
  logic core_clock, fast_clock;
  int unsigned sdram_period_ps;
  int unsigned sdram_delay_ps;  // From the controller's clock to the chip's
  // verilator lint_on UNDRIVEN
  // verilator lint_on UNUSED
endpackage

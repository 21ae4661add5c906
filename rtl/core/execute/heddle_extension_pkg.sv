// The place for integer instructions of your own, of the formats `binary` and `unary` with opcode
// 1. Each has one cycle to compute. While there are none, this costs no logic.
package heddle_extension_pkg;
  import heddle_core_pkg::*;

  // Bit n is set if the instruction whose fn is n is computed here.
  localparam logic [63:0] EXTENSIONS = 64'b0;

  // verilator lint_off UNUSEDSIGNAL
  function automatic word_t extension_result(logic [5:0] fn, word_t a, word_t b);
    return '0;
  endfunction
  // verilator lint_on UNUSEDSIGNAL
endpackage

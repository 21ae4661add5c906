// What an atomic writes back, and whether it does. Combinational.
module heddle_atomic_alu
  import heddle_pkg::*;
  import heddle_core_pkg::*;
(
    input  logic [3:0] fn_i,
    input  word_t      old_i,
    input  word_t      operand_i,
    input  word_t      expected_i,
    output word_t      new_o,
    output logic       write_o
);
  logic [5:0] fn;
  logic adds, less;
  logic [32:0] sum;

  // One adder adds, or else compares.
  assign fn = 6'(fn_i);
  assign adds = fn == FN_ATOM_ADD;
  assign sum = {1'b0, old_i} + {1'b0, adds ? operand_i : ~operand_i} + 33'(!adds);
  assign less = sum[32] == (fn inside {FN_ATOM_MIN, FN_ATOM_MAX} && old_i[31] != operand_i[31]);

  always_comb begin
    unique case (fn)
      FN_ATOM_ADD: new_o = sum[31:0];
      FN_ATOM_AND: new_o = old_i & operand_i;
      FN_ATOM_OR:  new_o = old_i | operand_i;
      FN_ATOM_XOR: new_o = old_i ^ operand_i;
      default:     new_o = operand_i;
    endcase
    unique case (fn)
      FN_ATOM_MIN, FN_ATOM_MINU: write_o = !less;
      FN_ATOM_MAX, FN_ATOM_MAXU: write_o = less;
      6'(ATOMIC_COMPARE_SWAP):   write_o = old_i == expected_i;
      default:                   write_o = 1'b1;
    endcase
  end
endmodule

// One FMA unit behind the real decoder, with a, b and c in r1, r2 and r3.
module fpu_top
  import heddle_core_pkg::*;
(
    input  logic        clk_i,
    input  logic [31:0] instruction_i,
    input  logic [31:0] a_i,
    input  logic [31:0] b_i,
    input  logic [31:0] c_i,
    output logic [31:0] result_o
);
  // verilator lint_off UNUSEDSIGNAL
  register_t [2:0] reads;
  lane_op_t lane_op;
  op_t op;
  // verilator lint_on UNUSEDSIGNAL
  word_t immediate;
  word_t [3:0] registers;

  assign registers = {c_i, b_i, a_i, 32'b0};

  // verilator lint_off PINCONNECTEMPTY
  heddle_decoder decoder (
      .instruction_i,
      .warp_i('0),
      .pc_i('0),
      .read_o(reads),
      .constant_o(),
      .constant_index_o(),
      .immediate_o(immediate),
      .dimension_o(),
      .lane_o(lane_op),
      .op_o(op)
  );
  // verilator lint_on PINCONNECTEMPTY

  heddle_fma unit (
      .clk_i,
      .op_i(op.fpu),
      .a_i(lane_op.a_register ? registers[reads[0][1:0]] : '0),
      .b_i(lane_op.b_uniform ? immediate : registers[reads[1][1:0]]),
      .c_i(registers[reads[2][1:0]]),
      .result_o
  );
endmodule

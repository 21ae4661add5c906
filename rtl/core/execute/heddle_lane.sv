// One lane: its registers and its integer units. It takes a micro-op in every cycle.
//
// read_i and op_i come two cycles before X1, the uniform operands one cycle before. The register
// file is three copies of one RAM, one for each operand. It has no bypass, so a register may not be
// read in the cycle of its write.
module heddle_lane
  import heddle_config_pkg::*;
  import heddle_core_pkg::*;
  import heddle_extension_pkg::*;
(
    input  logic            clk_i,
    input  register_t [2:0] read_i,
    input  lane_op_t        op_i,
    input  word_t           uniform_i,
    input  id_t             local_id_i,
    // X1
    // verilator lint_off UNUSEDSIGNAL
    input  extension_op_t   extension_i,
    // verilator lint_on UNUSEDSIGNAL
    output word_t           a_o,
    output word_t           b_o,
    output word_t           c_o,
    // X2
    output word_t           address_o,
    output logic            condition_o,
    // RESULT_STAGE
    input  source_e         source_i,
    input  word_t           float_i,
    input  word_t           load_i,
    // WRITE_STAGE
    input  logic            write_i,
    input  register_t       write_register_i
);
  // ---- Read the operands ----

  word_t [2:0] registers;
  word_t write_data;
  lane_op_t op;

  for (genvar n = 0; n < 3; n++) begin : g_port
    heddle_ram #(.WIDTH(32), .DEPTH(32 * WARPS)) file (
        .clk_i,
        .write_i,
        .write_address_i(write_register_i),
        .write_data_i(write_data),
        .read_address_i(read_i[n]),
        .read_data_o(registers[n])
    );
  end

  if (LANES_COPY_CONTROL) begin : g_own_op
    heddle_local_copy #(.WIDTH($bits(lane_op_t))) copy (.clk_i, .d_i(op_i), .q_o(op));
  end else begin : g_shared_op
    always_ff @(posedge clk_i) op <= op_i;
  end

  alu_op_t alu_op_q;
  multiply_op_t multiply_op_q;
  logic low_q, high_q, choose_q, xor_q;
  word_t b;

  assign b = op.b_uniform ? uniform_i : registers[1];

  always_ff @(posedge clk_i) begin
    a_o <= (op.a_register ? registers[0] : '0) | (op.a_times4 ? registers[0] << 2 : '0) |
        (op.a_local_id ? 32'(local_id_i) : '0);
    b_o <= b;
    c_o <= registers[2];
    alu_op_q <= op.alu;
    multiply_op_q <= op.multiply;
    {low_q, high_q, choose_q, xor_q} <= {op.take_low, op.take_high, op.choose, op.xor_c};
  end

  // ---- Compute ----

  word_t product_low, product_high;
  dot_sum_t dot_rest;

  heddle_alu alu (
      .clk_i, .op_i(alu_op_q), .a_i(a_o), .b_i(b_o), .c_i(c_o), .result_o(address_o), .condition_o
  );

  heddle_multiplier multiplier (
      .clk_i,
      .early_factor_i(op.multiply.factor),
      .early_b_i(b[4:0]),
      .op_i(multiply_op_q),
      .a_i(a_o),
      .b_i(b_o),
      .c_i(c_o),
      .low_o(product_low),
      .high_o(product_high),
      .dot_rest_o(dot_rest)
  );

  word_t one_cycle;

  if (EXTENSIONS != '0) begin : g_extension
    logic  extends_q;
    word_t extension_q;

    always_ff @(posedge clk_i) begin
      extends_q   <= extension_i.valid;
      extension_q <= extension_result(extension_i.fn, a_o, b_o);
    end
    assign one_cycle = extends_q ? extension_q : address_o;
  end else begin : g_no_extension
    assign one_cycle = address_o;
  end

  // A right shift by 0 multiplies by 1 and not by 2^32, so its result is the low word.
  logic no_shift, want_low_q, want_high_q, want_choice_q, want_xor_q;
  logic take_low, take_high, take_xor;
  word_t c_q, simple, product, computed_q, whole, computed;
  dot_sum_t dot_rest_q;

  assign no_shift = multiply_op_q.factor == BY_RIGHT_SHIFT && b_o[4:0] == '0;
  assign product = (take_low ? product_low : '0) | (take_high ? product_high : '0);

  always_ff @(posedge clk_i) begin
    want_low_q <= low_q || no_shift;
    want_high_q <= high_q && !no_shift;
    {want_choice_q, want_xor_q, c_q} <= {choose_q, xor_q, c_o};
    computed_q <= take_low || take_high ? product ^ (take_xor ? simple : '0) : simple;
    dot_rest_q <= dot_rest;
  end

  heddle_delay #(.WIDTH(3), .CYCLES(INTEGER_STAGE - 1 - ALU_STAGE)) delay_choice (
      .clk_i,
      .d_i({want_low_q || (want_choice_q && condition_o), want_high_q, want_xor_q}),
      .q_o({take_low, take_high, take_xor})
  );
  heddle_delay #(.WIDTH(32), .CYCLES(INTEGER_STAGE - 1 - ALU_STAGE)) delay_simple (
      .clk_i, .d_i(want_xor_q ? c_q : one_cycle), .q_o(simple)
  );
  heddle_delay #(.WIDTH(32), .CYCLES(DOT_CYCLES)) add_dot_rest (
      .clk_i, .d_i(HAS_DOT ? computed_q + 32'(dot_rest_q) : computed_q), .q_o(whole)
  );

  // ---- Write the result ----

  word_t result;

  assign result = source_i == FROM_LOAD ? load_i :
      HAS_FPU && source_i == FROM_FLOAT ? float_i : computed;

  heddle_delay #(.WIDTH(32), .CYCLES(RESULT_STAGE - INTEGER_STAGE - DOT_CYCLES)) delay_computed (
      .clk_i, .d_i(whole), .q_o(computed)
  );
  heddle_delay #(.WIDTH(32), .CYCLES(WRITE_REGISTERS)) delay_result (
      .clk_i, .d_i(result), .q_o(write_data)
  );
endmodule

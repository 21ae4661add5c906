// The lanes, the FPU and the way back into the registers.
//
// The decoded instruction comes in two cycles before X1, and the uniform operands one cycle before.
// Every kind of result is delayed to RESULT_STAGE, so two results never compete for the write port.
// It is written in WRITE_STAGE, in the lanes that completed the micro-op.
module heddle_execute
  import heddle_config_pkg::*;
  import heddle_core_pkg::*;
(
    input  logic            clk_i,
    input  register_t [2:0] read_i,
    input  lane_op_t        lane_op_i,
    input  word_t           uniform_i,
    input  id_t [LANES-1:0] local_ids_i,
    // X1
    // verilator lint_off UNUSEDSIGNAL
    input  float_op_t       float_op_i,
    // verilator lint_on UNUSEDSIGNAL
    input  extension_op_t   extension_i,
    input  result_op_t      result_op_i,
    output word_t           b_o      [LANES],
    output word_t           c_o      [LANES],
    // X2
    output word_t           address_o[LANES],
    output mask_t           condition_o,
    // COMMIT_STAGE
    input  mask_t           completed_i,
    // LOAD_STAGE
    input  word_t           load_i   [LANES]
);
  // verilator lint_off UNUSEDSIGNAL
  word_t a[LANES];
  // verilator lint_on UNUSEDSIGNAL
  word_t float_result[LANES];

  if (HAS_FPU) begin : g_fpu
    word_t early[LANES];

    heddle_fpu fpu (
        .clk_i,
        .valid_i(result_op_i.source == FROM_FLOAT),
        .op_i(float_op_i),
        .a_i(a),
        .b_i(b_o),
        .c_i(c_o),
        .result_o(early)
    );
    for (genvar l = 0; l < LANES; l++) begin : g_lane
      heddle_delay #(.WIDTH(32), .CYCLES(RESULT_STAGE - FLOAT_STAGE)) delay (
          .clk_i, .d_i(early[l]), .q_o(float_result[l])
      );
    end
  end else begin : g_no_fpu
    assign float_result = '{default: '0};
  end

  result_op_t late_op, result_op;
  register_t write_register;
  mask_t completed, write_mask;

  heddle_delay #(.WIDTH($bits(result_op_t)), .CYCLES(RESULT_STAGE - 2)) delay_op (
      .clk_i, .d_i(result_op_i), .q_o(late_op)
  );
  heddle_delay #(.WIDTH($bits(result_op_t))) to_result (.clk_i, .d_i(late_op), .q_o(result_op));
  heddle_delay #(.WIDTH(LANES), .CYCLES(RESULT_STAGE - COMMIT_STAGE)) delay_completed (
      .clk_i, .d_i(completed_i), .q_o(completed)
  );
  heddle_delay #(.WIDTH($bits(register_t)), .CYCLES(WRITE_REGISTERS)) delay_register (
      .clk_i, .d_i(result_op.entry), .q_o(write_register)
  );
  heddle_delay #(.WIDTH(LANES), .CYCLES(WRITE_REGISTERS)) delay_mask (
      .clk_i, .d_i(result_op.source != FROM_NOWHERE ? completed : '0), .q_o(write_mask)
  );

  for (genvar l = 0; l < LANES; l++) begin : g_lane
    word_t load;
    logic [$bits(source_e)-1:0] source;

    heddle_delay #(.WIDTH(32), .CYCLES(RESULT_STAGE - LOAD_STAGE)) delay_load (
        .clk_i, .d_i(load_i[l]), .q_o(load)
    );
    if (LANES_COPY_CONTROL) begin : g_own_source
      heddle_local_copy #(.WIDTH($bits(source_e))) copy (
          .clk_i, .d_i(late_op.source), .q_o(source)
      );
    end else begin : g_shared_source
      assign source = result_op.source;
    end

    heddle_lane lane (
        .clk_i,
        .read_i,
        .op_i(lane_op_i),
        .uniform_i,
        .local_id_i(local_ids_i[l]),
        .extension_i,
        .a_o(a[l]),
        .b_o(b_o[l]),
        .c_o(c_o[l]),
        .address_o(address_o[l]),
        .condition_o(condition_o[l]),
        .source_i(source_e'(source)),
        .float_i(float_result[l]),
        .load_i(load),
        .write_i(write_mask[l]),
        .write_register_i(write_register)
    );
  end

`ifdef HEDDLE_ASSERTIONS
  always_ff @(posedge clk_i) begin
    operand_a_has_one_source:
      assert ($onehot0({lane_op_i.a_register, lane_op_i.a_times4, lane_op_i.a_local_id}));
    if (result_op_i.source == FROM_FLOAT) floats_need_an_fpu: assert (HAS_FPU);
  end
`endif
endmodule

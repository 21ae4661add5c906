// The FMA units of all lanes. Where two lanes share one, the even lane uses it first and the odd
// lane a cycle later; the issue queue leaves that cycle free. Operands come in X1, and results
// leave in FLOAT_STAGE.
module heddle_fpu
  import heddle_config_pkg::*;
  import heddle_core_pkg::*;
(
    input  logic      clk_i,
    // verilator lint_off UNUSEDSIGNAL
    input  logic      valid_i,  // Only shared units need it
    // verilator lint_on UNUSEDSIGNAL
    input  float_op_t op_i,
    input  word_t     a_i     [LANES],
    input  word_t     b_i     [LANES],
    input  word_t     c_i     [LANES],
    output word_t     result_o[LANES]
);
  for (genvar u = 0; u < FMA_UNITS; u++) begin : g_unit
    float_op_t op_q;
    word_t a_q, b_q, c_q, result;

    heddle_fma unit (.clk_i, .op_i(op_q), .a_i(a_q), .b_i(b_q), .c_i(c_q), .result_o(result));

    if (SHARED_FMA) begin : g_shared
      logic second;
      word_t odd_a_q, odd_b_q, odd_c_q, even_result_q;

      heddle_local_copy turn (.clk_i, .d_i(valid_i), .q_o(second));

      always_ff @(posedge clk_i) begin
        odd_a_q <= a_i[2*u+1];
        odd_b_q <= b_i[2*u+1];
        odd_c_q <= c_i[2*u+1];
        if (!second) op_q <= op_i;
        a_q <= second ? odd_a_q : a_i[2*u];
        b_q <= second ? odd_b_q : b_i[2*u];
        c_q <= second ? odd_c_q : c_i[2*u];
        even_result_q <= result;
      end

      assign result_o[2*u]   = even_result_q;
      assign result_o[2*u+1] = result;
    end else begin : g_own
      always_ff @(posedge clk_i) {op_q, a_q, b_q, c_q} <= {op_i, a_i[u], b_i[u], c_i[u]};
      assign result_o[u] = result;
    end
  end

  if (FMA_UNITS != (SHARED_FMA ? LANES / 2 : LANES)) begin : g_bad_units
    $error("an FMA unit serves one lane or two");
  end

`ifdef HEDDLE_ASSERTIONS
  always_ff @(posedge clk_i) begin
    if (SHARED_FMA && valid_i) shared_unit_gets_two_cycles: assert (!$past(valid_i));
    if (valid_i)
      does_one_kind_of_operation:
        assert ($onehot0({op_i.compare, op_i.from_integer, op_i.to_integer}));
  end
`endif
endmodule

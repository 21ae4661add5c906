// q_o is d_i, CYCLES cycles later. With 0 it is a wire, so that a pipeline register can be
// optional. It has no reset: what is in it comes out within CYCLES cycles.
module heddle_delay #(
    parameter int unsigned WIDTH  = 1,
    parameter int unsigned CYCLES = 1
) (
    // verilator lint_off UNUSEDSIGNAL
    input  logic             clk_i,
    // verilator lint_on UNUSEDSIGNAL
    input  logic [WIDTH-1:0] d_i,
    output logic [WIDTH-1:0] q_o
);
  for (genvar n = 0; n <= CYCLES; n++) begin : g_stage
    logic [WIDTH-1:0] value;
    if (n == 0) begin : g_wire
      assign value = d_i;
    end else begin : g_register
      always_ff @(posedge clk_i) value <= g_stage[n-1].value;
    end
  end

  assign q_o = g_stage[CYCLES].value;
endmodule

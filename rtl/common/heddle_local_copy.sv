// A register, of one cycle, that synthesis may not merge with others that have the same input. One
// control signal that drives every lane is slow and hard to route; a copy beside each lane is not.
module heddle_local_copy #(
    parameter int unsigned WIDTH = 1
) (
    input  logic             clk_i,
    input  logic [WIDTH-1:0] d_i,
    output logic [WIDTH-1:0] q_o
);
  // The synthesis script knows the register by this attribute.
  (* local_copy *) logic [WIDTH-1:0] copy_q;

  always_ff @(posedge clk_i) copy_q <= d_i;
  assign q_o = copy_q;
endmodule

// A register that synthesis may not merge with its twins. One control signal that drives every
// lane is slow and hard to route; a copy beside each lane is neither.
(* keep_hierarchy *)
module local_copy #(
    parameter int unsigned WIDTH = 1
) (
    input  logic             clk_i,
    input  logic [WIDTH-1:0] d_i,
    output logic [WIDTH-1:0] q_o
);
  always_ff @(posedge clk_i) q_o <= d_i;
endmodule

// Brings levels from another clock into clk_i's. The first register may catch an edge and hover
// between 0 and 1; it has a whole cycle to settle before the second takes it. Each bit must come
// straight from a register, and the bits may arrive in different cycles.
module heddle_synchroniser #(
    parameter int unsigned WIDTH = 1
) (
    input  logic             clk_i,
    input  logic [WIDTH-1:0] d_i,
    output logic [WIDTH-1:0] q_o
);
  logic [WIDTH-1:0] first_q;

  always_ff @(posedge clk_i) {q_o, first_q} <= {first_q, d_i};
endmodule

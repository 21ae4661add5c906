// Holds the design in reset until the clock has been stable for a while.
module reset (
    input  logic clk_i,
    input  logic locked_i,
    output logic rst_o
);
  logic [1:0] locked_q = '0;
  logic [5:0] count_q = '0;

  assign rst_o = !count_q[5];

  always @(posedge clk_i) begin
    locked_q <= {locked_q[0], locked_i};
    if (!locked_q[1]) count_q <= '0;
    else if (rst_o) count_q <= count_q + 1'b1;
  end
endmodule

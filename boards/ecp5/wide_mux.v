// A Yosys technology map. The ECP5 can pick one of four inputs with the two look-up tables of a
// slice and the multiplexer that joins them. ABC spends three tables and a trip through the routing
// on it, and the network between lanes and banks is little else.
module \$_MUX4_ (A, B, C, D, S, T, Y);
  input A, B, C, D, S, T;
  output Y;
  wire low, high;

  LUT4 #(.INIT(16'hcaca)) low_half (.A(A), .B(B), .C(S), .D(1'b0), .Z(low));
  LUT4 #(.INIT(16'hcaca)) high_half (.A(C), .B(D), .C(S), .D(1'b0), .Z(high));
  PFUMX joint (.BLUT(low), .ALUT(high), .C0(T), .Z(Y));
endmodule

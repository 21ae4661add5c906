/^module heddle_alu/,/^endmodule/s/equal_q <= a_i == b_i;/equal_q <= a_i[30:0] == b_i[30:0];/
/^package heddle_memory_pkg/,/^endpackage/s/offset\[1\] ? 4'hc : 4'h3/offset[1] ? 4'he : 4'h3/

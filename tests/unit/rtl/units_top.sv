// Runs the testbenches of single units side by side, in one simulator.
module units_top (
    input logic clk_i
);
  int cycle_i = 0;

  always @(posedge clk_i) begin
    cycle_i <= cycle_i + 1;
    if (cycle_i > unit_pkg::LAST_CYCLE) $finish;
  end

  bank_network_tb bank_network (.*);
  cache_tags_tb cache_tags (.*);
  issue_queue_tb issue_queue (.*);
  lane_select_tb lane_select (.*);
endmodule

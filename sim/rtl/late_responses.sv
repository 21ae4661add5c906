// Makes the memory seem further away: each response reaches the core MEMORY_LATENCY cycles later
// than it would. Requests go on meanwhile, so the memory's rate stays as it is.
module late_responses
  import heddle_config_pkg::*;
  import heddle_port_pkg::*;
(
    // verilator lint_off UNUSEDSIGNAL
    input  logic       clk_i,
    input  logic       rst_i,
    // verilator lint_on UNUSEDSIGNAL
    input  logic       valid_i,
    input  line_data_t data_i,
    output logic       ready_o,
    output logic       valid_o,
    output line_data_t data_o,
    input  logic       ready_i
);
  if (MEMORY_LATENCY == 0) begin : g_at_once
    assign {valid_o, data_o, ready_o} = {valid_i, data_i, ready_i};
  end else begin : g_late
    localparam int unsigned DEPTH = heddle_memory_pkg::MAX_REQUESTS;

    line_data_t lines[DEPTH];
    longint unsigned due[DEPTH], now;
    int unsigned head, tail;

    assign ready_o = 1'b1;
    assign valid_o = head != tail && due[head%DEPTH] <= now;
    assign data_o  = lines[head%DEPTH];

    always_ff @(posedge clk_i) begin
      now <= now + 1;
      if (valid_i) begin
        lines[tail%DEPTH] <= data_i;
        due[tail%DEPTH] <= now + 64'(MEMORY_LATENCY);
        tail <= tail + 1;
      end
      if (valid_o && ready_i) head <= head + 1;
      if (rst_i) {head, tail, now} <= '0;
    end
  end
endmodule

// A memory that takes every liberty that the core's port allows: it refuses requests at random,
// answers after 1 to MAX_LATENCY cycles, and shows noise between its answers. It keeps one range of
// delays for a while, so that the core meets runs of quick answers as well as long queues. Its
// bytes are the harness's.
module slow_memory
  import heddle_config_pkg::*;
  import heddle_port_pkg::*;
(
    input  logic          clk_i,
    input  logic          rst_i,
    input  logic [31:0]   seed_i,  // 0 turns it off
    input  logic          restart_i,
    input  logic          request_valid_i,
    input  line_request_t request_i,
    output logic          request_ready_o,
    output logic          response_valid_o,
    output line_data_t    response_data_o,
    input  logic          response_ready_i,
    // verilator lint_off UNUSEDSIGNAL
    input  bus_request_t  host_i,
    // verilator lint_on UNUSEDSIGNAL
    output bus_reply_t    host_o
);
  import "DPI-C" function int unsigned hd_memory_load(int unsigned address);
  import "DPI-C" function void hd_memory_store(int unsigned address, int unsigned word);

  localparam int unsigned MAX_LATENCY = 200, MOOD_CYCLES = 512, DEPTH = 16;
  localparam int unsigned LATENCIES[4] = '{1, 4, 30, MAX_LATENCY};

  line_request_t requests[DEPTH];
  int unsigned due[DEPTH], now, random, head, tail;
  logic [1:0] slowness, reluctance;

  function automatic int unsigned xorshift(int unsigned bits);
    bits ^= bits << 13;
    bits ^= bits >> 17;
    return bits ^ bits << 5;
  endfunction

  // This is a model, whose steps within a cycle follow one another.
  // verilator lint_off BLKSEQ
  task automatic answer(line_request_t request);
    for (int unsigned n = 0; n < LANES; n++) begin
      int unsigned address = (32'(request.address) * LANES + n) * 4;
      logic [31:0] word = hd_memory_load(address);
      response_data_o[n] <= request.write ? random : word;
      for (int k = 0; k < 4; k++) if (request.bytes[n][k]) word[8*k+:8] = request.data[n][8*k+:8];
      if (request.write) hd_memory_store(address, word);
    end
    response_valid_o <= 1'b1;
  endtask

  always @(posedge clk_i)
    if (seed_i != 0) begin
      if (rst_i || restart_i) {now, random} = {32'd0, xorshift(seed_i * 32'h9e3779b9)};
      if (rst_i) {head, tail} = '0;
      random = xorshift(random);
      if (now % MOOD_CYCLES == 0) {slowness, reluctance} = random[31:28];

      if (request_valid_i && request_ready_o && !rst_i) begin
        requests[tail%DEPTH] = request_i;
        due[tail%DEPTH] = now + random % LATENCIES[slowness];
        tail++;
      end
      request_ready_o <= random[27:26] >= reluctance && tail - head < DEPTH;

      if (rst_i || !response_valid_o || response_ready_i) begin
        response_valid_o <= 1'b0;
        response_data_o  <= {LANES{random}};
        if (head != tail && due[head%DEPTH] <= now) begin
          answer(requests[head%DEPTH]);
          head++;
        end
      end
      now++;

      host_o.done <= host_i.valid && !host_o.done && !rst_i;
      if (host_i.valid && !host_o.done && !rst_i) begin
        if (host_i.write) hd_memory_store(32'(host_i.address), host_i.data);
        host_o.data <= hd_memory_load(32'(host_i.address));
      end
    end
  // verilator lint_on BLKSEQ
endmodule

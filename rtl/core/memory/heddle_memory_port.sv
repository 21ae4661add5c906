// Gives the two caches their turns at the core's memory port, and hands each response to the cache
// that asked. Responses come in the order of the requests, so a queue remembers who asked.
//
// A transfer becomes a request in the cycle after it is taken, and the next can be taken in the
// cycle after the memory was ready. heddle_core.sv has the contract of the port.
module heddle_memory_port
  import heddle_config_pkg::*;
  import heddle_core_pkg::*;
  import heddle_memory_pkg::*;
  import heddle_port_pkg::*;
(
    input  logic          clk_i,
    input  logic          rst_i,

    // Each cache offers a transfer, which is gone in the cycle of its `taken`.
    input  logic          code_valid_i,
    input  line_t         code_line_i,
    output logic          code_taken_o,
    input  transfer_t     data_i,
    input  line_data_t    evicted_i,  // Goes with a data_i that writes
    input  line_bytes_t   evicted_bytes_i,
    output logic          data_taken_o,

    // A line of code stays on the port from code_arrived_o until code_stored_i.
    output logic          code_arrived_o,
    input  logic          code_stored_i,
    // A line of data is on the port in this cycle and the next.
    output logic          fill_o,
    output set_way_t      fill_set_way_o,
    output logic          finished_o,  // The last transfer of a refill has been answered
    output traffic_t      traffic_o,

    // heddle_core.sv has the contract.
    output logic          request_valid_o,
    output line_request_t request_o,
    input  logic          request_ready_i,
    input  logic          response_valid_i,
    output logic          response_ready_o
);
  // The instruction cache stores a wide line in several steps, while the response waits. No request
  // is made behind such a line, as the memory may have no room for a second response.
  localparam bit CODE_IS_SLOW = LANES > CODE_RAM_WORDS;

  typedef struct packed {
    logic     code;
    logic     write;
    logic     ends_refill;
    set_way_t set_way;
  } pending_t;

  // ---- Requests. Code goes first, as every warp may be waiting for it ----

  logic [$clog2(MAX_REQUESTS):0] outstanding_q;
  logic awaits_code_q, may_request, requests;

  assign may_request = !request_valid_o && 32'(outstanding_q) < MAX_REQUESTS && !awaits_code_q;
  assign code_taken_o = may_request && code_valid_i;
  assign data_taken_o = may_request && !code_valid_i && data_i.valid;
  assign requests = code_taken_o || data_taken_o;

  always_ff @(posedge clk_i) begin
    if (!request_valid_o)
      request_o <= '{
          write: !code_valid_i && data_i.valid && data_i.write,
          address: code_valid_i ? code_line_i : data_i.valid ? data_i.line : '0,
          bytes: evicted_bytes_i,
          data: evicted_i
      };
    request_valid_o <= requests || (request_valid_o && !request_ready_i);
    outstanding_q <= outstanding_q + $bits(outstanding_q)'(requests) -
        $bits(outstanding_q)'(response_ready_o);
    if (code_taken_o) awaits_code_q <= CODE_IS_SLOW;
    else if (code_arrived_o && code_stored_i) awaits_code_q <= 1'b0;
    if (rst_i) {request_valid_o, outstanding_q, awaits_code_q} <= '0;
  end

  // ---- Responses. One cycle tells the caches, far off on the chip; they store in the next ----

  pending_t oldest;
  logic is_pending, is_new, data_arrived_q;

  heddle_fifo #(.WIDTH($bits(pending_t)), .DEPTH(MAX_REQUESTS)) pending (
      .clk_i,
      .rst_i,
      .push_i (requests),
      .data_i ({code_valid_i, data_i.write, data_i.ends_refill, data_i.set_way}),
      .pop_i  (response_ready_o),
      .valid_o(is_pending),
      .head_o (oldest)
  );

  assign is_new = response_valid_i && is_pending && !data_arrived_q && !code_arrived_o;
  assign response_ready_o = data_arrived_q || (code_arrived_o && code_stored_i);
  assign fill_o = is_new && !oldest.code && !oldest.write;
  assign fill_set_way_o = oldest.set_way;
  assign finished_o = is_new && !oldest.code && oldest.ends_refill;
  assign traffic_o = '{read: fill_o, written: is_new && !oldest.code && oldest.write};

  always_ff @(posedge clk_i) begin
    data_arrived_q <= is_new && !oldest.code;
    code_arrived_o <= is_new ? oldest.code : code_arrived_o && !code_stored_i;
    if (rst_i) {data_arrived_q, code_arrived_o} <= '0;
  end

`ifdef HEDDLE_ASSERTIONS
  always_ff @(posedge clk_i) if (!rst_i) begin
    if (response_valid_i) response_answers_a_request: assert (is_pending);
    unanswered_requests_are_bounded: assert (32'(outstanding_q) <= MAX_REQUESTS);
    if ($past(is_new) && outstanding_q > 1)
      response_is_taken_in_its_second_cycle: assert (response_ready_o);
  end
`endif
endmodule

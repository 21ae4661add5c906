// The memory controller for 16-bit SDRAM. It turns the core's lines, and the host's words, into
// bursts. The board adds one register to each pin, in the pin's own pad.
//
// A burst cannot be stalled once it has begun, and there is a buffer for only one response. So it
// needs its client to take a response in its second cycle, unless no other request is unanswered.
// The core promises that.
module heddle_sdram_controller
  import heddle_config_pkg::*;
  import heddle_port_pkg::*;
  import heddle_sdram_pkg::*;
(
    input  logic           clk_i,
    input  logic           rst_i,
    input  logic           warm_i,     // The chip has had its power and its clock for long enough
    input  logic           restart_i,  // Refreshes now, so that what follows is repeatable
    output logic           ready_o,    // The chip has powered up

    // The core's memory port; heddle_core.sv has the contract.
    input  logic           request_valid_i,
    input  line_request_t  request_i,
    output logic           request_ready_o,
    output logic           response_valid_o,
    output line_data_t     response_data_o,
    input  logic           response_ready_i,

    // verilator lint_off UNUSEDSIGNAL
    input  bus_request_t   host_i,
    // verilator lint_on UNUSEDSIGNAL
    output bus_reply_t     host_o,

    output sdram_command_t command_o,
    output logic [15:0]    data_o,
    output logic [1:0]     mask_o,
    output logic           drive_o,
    input  logic [15:0]    data_i
);
  localparam logic FOR_CORE = 1'b0, FOR_HOST = 1'b1;
  localparam int unsigned MEMORY_BITS = $clog2(MEMORY_BYTES);

  burst_t burst;
  // verilator lint_off UNUSEDSIGNAL
  beat_t announced, delivered;
  // verilator lint_on UNUSEDSIGNAL
  write_word_t write_word_q;
  logic [31:0] read_word;
  logic takes;

  heddle_sdram_bursts bursts (
      .clk_i,
      .rst_i,
      .warm_i,
      .restart_i,
      .ready_o,
      .burst_i(burst),
      .takes_o(takes),
      .announced_o(announced),
      .write_i(write_word_q),
      .delivered_o(delivered),
      .read_data_o(read_word),
      .command_o,
      .data_o,
      .mask_o,
      .drive_o,
      .data_i
  );

  // ---- Requests ----

  // A write is accepted in two steps. Its burst is queued at once, so that its row opens early. But
  // line_q may still hold the data of the write before it, so the new data stays on the port. When
  // the scheduler has room again, this burst has started and the earlier one has ended: only then
  // is the data copied, and the request made ready.
  logic write_queued_q, host_queued_q, from_core;
  write_word_t line_q[LANES];

  assign from_core = request_valid_i && !write_queued_q;
  assign request_ready_o = takes && (write_queued_q || !request_i.write);
  assign burst = from_core ?
      '{1'b1, request_i.write, FOR_CORE, MEMORY_BITS'(request_i.address) << $clog2(4 * LANES),
        beat_index_t'(LANES - 1)} :
      '{host_i.valid && !host_queued_q, host_i.write, FOR_HOST, MEMORY_BITS'(host_i.address), '0};
  assign host_o = '{done: delivered.valid && delivered.tag == FOR_HOST, data: read_word};

  always_ff @(posedge clk_i) begin
    if (takes) write_queued_q <= from_core && request_i.write;
    if (takes && write_queued_q)
      for (int n = 0; n < LANES; n++) line_q[n] <= {request_i.bytes[n], request_i.data[n]};
    if (takes && burst.valid && !from_core) host_queued_q <= 1'b1;
    if (host_o.done) host_queued_q <= 1'b0;
    if (rst_i) {write_queued_q, host_queued_q} <= '0;
  end

  // ---- A write: pick each word of the line in two steps, to keep the multiplexers small ----

  localparam int unsigned COLUMNS = LANES < 4 ? LANES : 4;

  write_word_t row_q[COLUMNS];
  beat_index_t index1_q, index2_q;
  logic [2:1] tags_q;

  always_ff @(posedge clk_i) begin
    {index1_q, index2_q} <= {announced.index, index1_q};
    tags_q <= {tags_q[1], announced.tag};
    for (int column = 0; column < COLUMNS; column++) begin
      write_word_t candidates[LANES/COLUMNS];
      for (int row = 0; row < LANES / COLUMNS; row++) candidates[row] = line_q[COLUMNS*row+column];
      row_q[column] <= candidates[32'(index1_q)%LANES/COLUMNS];
    end
    write_word_q <= tags_q[2] == FOR_HOST ? {4'hf, host_i.data} : row_q[32'(index2_q)%COLUMNS];
  end

  // ---- A read: gather the words of the line. A write is answered too, once it is in the chip ----

  logic [LANES-1:0] gathers_q;
  logic [31:0] read_word_q;
  logic arrives, completes_q;

  assign arrives = delivered.valid && delivered.tag == FOR_CORE;

  always_ff @(posedge clk_i) begin
    gathers_q <= LANES'(arrives && !delivered.write) << delivered.index;
    read_word_q <= read_word;
    completes_q <= arrives && delivered.last;
    for (int n = 0; n < LANES; n++) if (gathers_q[n]) response_data_o[n] <= read_word_q;
    response_valid_o <= completes_q || (response_valid_o && !response_ready_i);
    if (rst_i) {completes_q, response_valid_o} <= '0;
  end

`ifdef HEDDLE_ASSERTIONS
  always_ff @(posedge clk_i) if (!rst_i) begin
    if (completes_q || gathers_q != '0)
      response_buffer_is_free: assert (!response_valid_o || response_ready_i);
    if (write_queued_q) queued_write_keeps_its_data: assert (request_valid_i && request_i.write);
  end
`endif
endmodule

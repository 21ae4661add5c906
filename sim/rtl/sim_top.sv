// The GPU with plain ports for the C++ harness, and the monitor for lock-step and the profiler.
module sim_top
  import heddle_config_pkg::*;
  import heddle_port_pkg::*;
  import heddle_sdram_pkg::*;
(
    input  logic        clk_i,
    // verilator lint_off UNUSEDSIGNAL
    input  logic        fast_clk_i,
    // verilator lint_on UNUSEDSIGNAL
    input  logic        rst_i,
    input  logic        trace_i,
    // verilator lint_off UNUSEDSIGNAL
    input  logic [63:0] blocked_warps_i,
    input  logic [31:0] stress_seed_i,  // Unless 0, a slow memory takes the SDRAM's place
    // verilator lint_on UNUSEDSIGNAL
    input  logic        rx_valid_i,
    input  logic [7:0]  rx_data_i,
    output logic        rx_ready_o,
    output logic        tx_valid_o,
    output logic [7:0]  tx_data_o,
    input  logic        tx_ready_i,
    output logic        busy_o,
    output logic        counting_o,
    output logic        resetting_o,

    output logic [2:0]  sdram_command_o,
    output logic [1:0]  sdram_bank_o,
    output row_t        sdram_address_o,
    output logic [15:0] sdram_data_o,
    output logic [1:0]  sdram_mask_o,
    output logic        sdram_drive_o,
    // verilator lint_off UNUSEDSIGNAL
    input  logic [15:0] sdram_data_i,
    // verilator lint_on UNUSEDSIGNAL

    output logic [31:0] ram0_address_o,
    output logic [31:0] ram1_address_o,
    output logic [3:0]  ram0_write_o,
    output logic [3:0]  ram1_write_o,
    output logic [31:0] ram_data_o,
    input  logic [31:0] ram0_data_i,
    input  logic [31:0] ram1_data_i
);
  // verilator lint_off UNUSEDSIGNAL
  logic restart, request_valid, response_ready;
  line_request_t request;
  bus_request_t host_request;
  // verilator lint_on UNUSEDSIGNAL
  logic memory_ready, request_ready, response_valid;
  line_data_t response_data;
  bus_reply_t host_reply;
  ram_request_t ram;

  heddle_gpu gpu (
      .clk_i,
      .rst_i,
      .blocked_warps_i(WARPS'(blocked_warps_i)),
      .rx_valid_i,
      .rx_data_i,
      .rx_ready_o,
      .tx_valid_o,
      .tx_data_o,
      .tx_ready_i,
      .busy_o,
      // verilator lint_off PINCONNECTEMPTY
      .faulted_o(),
      // verilator lint_on PINCONNECTEMPTY
      .memory_ready_i(memory_ready),
      .fell_back_i(1'b0),
      .restart_o(restart),
      .request_valid_o(request_valid),
      .request_o(request),
      .request_ready_i(request_ready),
      .response_valid_i(response_valid),
      .response_data_i(response_data),
      .response_ready_o(response_ready),
      .host_o(host_request),
      .host_i(host_reply),
      .ram_o(ram),
      .ram_data_i({ram1_data_i, ram0_data_i})
  );

  assign resetting_o = gpu.core.rst;
  assign counting_o = gpu.core.control.counting;
  assign {ram1_address_o, ram0_address_o} = {32'(ram.address[1]), 32'(ram.address[0])};
  assign ram0_write_o = ram.write[0] ? ram.bytes : '0;
  assign ram1_write_o = ram.write[1] ? ram.bytes : '0;
  assign ram_data_o = ram.data;

  monitor monitor (.clk_i, .rst_i(rst_i || gpu.core.rst), .detailed_i(trace_i));

  if (CACHE_BYTES != 0) begin : g_memories
    localparam int SDRAM = 0, SLOW = 1;

    logic chosen, sdram_clk, sdram_ready, drive, early_valid, early_ready;
    line_data_t early_data;
    logic request_readies[2], response_valids[2];
    line_data_t response_datas[2];
    bus_reply_t host_replies[2];
    sdram_command_t command;
    logic [15:0] data_out, data_in_q;
    logic [1:0] mask;

    // There are no pads here, and so nothing to calibrate.
    assign sdram_clk = FAST_SDRAM != 0 ? fast_clk_i : clk_i;

    heddle_sdram sdram (
        .clk_i,
        .rst_i(rst_i || chosen != 1'(SDRAM)),
        .warm_i(1'b0),
        .restart_i(restart),
        .ready_o(sdram_ready),
        .request_valid_i(request_valid),
        .request_i(request),
        .request_ready_o(request_readies[SDRAM]),
        .response_valid_o(early_valid),
        .response_data_o(early_data),
        .response_ready_i(early_ready),
        .host_i(host_request),
        .host_o(host_replies[SDRAM]),
        .sdram_clk_i(sdram_clk),
        // verilator lint_off PINCONNECTEMPTY
        .sdram_rst_o(),
        // verilator lint_on PINCONNECTEMPTY
        .command_o(command),
        .data_o(data_out),
        .mask_o(mask),
        .drive_o(drive),
        .data_i(data_in_q)
    );

    late_responses late (
        .clk_i,
        .rst_i,
        .valid_i(early_valid),
        .data_i(early_data),
        .ready_o(early_ready),
        .valid_o(response_valids[SDRAM]),
        .data_o(response_datas[SDRAM]),
        .ready_i(response_ready)
    );

    // The registers of a board's pads.
    always_ff @(posedge sdram_clk) begin
      {sdram_command_o, sdram_bank_o, sdram_address_o} <= command;
      {sdram_data_o, sdram_mask_o, sdram_drive_o} <= {data_out, mask, drive};
      data_in_q <= sdram_data_i;
    end

    slow_memory slow (
        .clk_i,
        .rst_i,
        .seed_i(stress_seed_i),
        .restart_i(restart),
        .request_valid_i(request_valid),
        .request_i(request),
        .request_ready_o(request_readies[SLOW]),
        .response_valid_o(response_valids[SLOW]),
        .response_data_o(response_datas[SLOW]),
        .response_ready_i(response_ready),
        .host_i(host_request),
        .host_o(host_replies[SLOW])
    );

    // A register, so that Verilator does not work the choice out again whenever an input changes.
    always_ff @(posedge clk_i) chosen <= 1'(stress_seed_i != 0 ? SLOW : SDRAM);

    assign memory_ready = sdram_ready || chosen != 1'(SDRAM);
    assign {request_ready, response_valid} = {request_readies[chosen], response_valids[chosen]};
    assign response_data = response_datas[chosen];
    assign host_reply = host_replies[chosen];
  end else begin : g_ram_only
    assign memory_ready = 1'b1;
    assign {request_ready, response_valid, response_data, host_reply} = '0;
    assign {sdram_command_o, sdram_bank_o, sdram_address_o} = '0;
    assign {sdram_data_o, sdram_mask_o, sdram_drive_o} = '0;
  end
endmodule

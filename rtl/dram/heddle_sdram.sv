// The SDRAM as the core and the host see it: its controller, and with FAST_SDRAM the crossing to a
// clock that is half as fast again. heddle_sdram_controller.sv has the contracts.
module heddle_sdram
  import heddle_config_pkg::*;
  import heddle_port_pkg::*;
  import heddle_sdram_pkg::*;
(
    input  logic           clk_i,
    input  logic           rst_i,
    input  logic           warm_i,  // Changes only during a reset
    input  logic           restart_i,
    output logic           ready_o,

    input  logic           request_valid_i,
    input  line_request_t  request_i,
    output logic           request_ready_o,
    output logic           response_valid_o,
    output line_data_t     response_data_o,
    input  logic           response_ready_i,

    input  bus_request_t   host_i,
    output bus_reply_t     host_o,

    // The pins' side. Without FAST_SDRAM its clock is clk_i, and sdram_clk_i is not used.
    // verilator lint_off UNUSEDSIGNAL
    input  logic           sdram_clk_i,
    // verilator lint_on UNUSEDSIGNAL
    output logic           sdram_rst_o,
    output sdram_command_t command_o,
    output logic [15:0]    data_o,
    output logic [1:0]     mask_o,
    output logic           drive_o,
    input  logic [15:0]    data_i
);
  if (FAST_SDRAM != 0) begin : g_own_clock
    logic restart, ready, request_valid, request_ready, response_valid, host_valid;
    line_data_t response_data;
    bus_reply_t host_reply;

    heddle_sdram_crossing crossing (
        .*,
        .host_valid_i(host_i.valid),
        .sdram_restart_o(restart),
        .sdram_ready_i(ready),
        .sdram_request_valid_o(request_valid),
        .sdram_request_ready_i(request_ready),
        .sdram_response_valid_i(response_valid),
        .sdram_response_data_i(response_data),
        .sdram_host_valid_o(host_valid),
        .sdram_host_i(host_reply)
    );

    heddle_sdram_controller controller (
        .*,
        .clk_i(sdram_clk_i),
        .rst_i(sdram_rst_o),
        .restart_i(restart),
        .ready_o(ready),
        .request_valid_i(request_valid),
        .request_ready_o(request_ready),
        .response_valid_o(response_valid),
        .response_data_o(response_data),
        .response_ready_i(1'b1),
        .host_i('{host_valid, host_i.write, host_i.control, host_i.address, host_i.data}),
        .host_o(host_reply)
    );
  end else begin : g_core_clock
    assign sdram_rst_o = rst_i;

    heddle_sdram_controller controller (.*);
  end
endmodule

// heddle_sdram, and with FAST_SDRAM the calibrator that owns it until the clock is chosen.
module calibrated_sdram
  import heddle_config_pkg::*;
  import heddle_port_pkg::*;
  import heddle_sdram_pkg::*;
(
    input  logic           clk_i,
    input  logic           rst_i,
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

    input  logic           sdram_clk_i,
    // verilator lint_off UNUSEDSIGNAL
    input  logic           locked_i,
    // verilator lint_on UNUSEDSIGNAL
    output pll_control_t   pll_o,
    output logic           sdram_rst_o,
    output sdram_command_t command_o,
    output logic [15:0]    data_o,
    output logic [1:0]     mask_o,
    output logic           drive_o,
    input  logic [15:0]    data_i
);
  if (FAST_SDRAM != 0) begin : g_calibrated
    logic rst, warm, powered;
    bus_request_t test;
    bus_reply_t reply;

    heddle_sdram_calibrator calibrator (
        .clk_i,
        .rst_i,
        .done_o(ready_o),
        .pll_o,
        .locked_i,
        .sdram_rst_o(rst),
        .warm_o(warm),
        .ready_i(powered),
        .host_o(test),
        .host_i(reply)
    );

    heddle_sdram sdram (
        .*,
        .rst_i(rst),
        .warm_i(warm),
        .ready_o(powered),
        .host_i(ready_o ? host_i : test),
        .host_o(reply)
    );

    assign host_o = '{done: reply.done && ready_o, data: reply.data};
  end else begin : g_fixed
    assign pll_o = '0;

    heddle_sdram sdram (.*, .warm_i(1'b0));
  end
endmodule

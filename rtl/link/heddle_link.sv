// The device's end of the link: bytes on one side, requests for single words on the other.
//
// Requests are executed and answered in their order. The three modules below have the contracts of
// the ports.
module heddle_link
  import heddle_port_pkg::*;
  import heddle_link_pkg::*;
(
    input  logic         clk_i,
    input  logic         rst_i,
    input  logic         enable_i,  // Requests wait until this is high
    input  logic         attention_i,

    input  logic         rx_valid_i,
    input  logic [7:0]   rx_data_i,
    output logic         rx_ready_o,
    output logic         tx_valid_o,
    output logic [7:0]   tx_data_o,
    input  logic         tx_ready_i,

    output bus_request_t bus_o,
    input  bus_reply_t   bus_i
);
  symbol_t request, reply;
  logic request_valid, request_pop, reply_valid, reply_taken;

  heddle_frame_receiver receiver (
      .clk_i,
      .rst_i,
      .valid_i(rx_valid_i),
      .data_i(rx_data_i),
      .room_o(rx_ready_o),
      .valid_o(request_valid),
      .symbol_o(request),
      .pop_i(request_pop)
  );

  heddle_command_processor processor (
      .clk_i,
      .rst_i,
      .attention_i,
      .request_valid_i(request_valid && enable_i),
      .request_i(request),
      .request_pop_o(request_pop),
      .reply_valid_o(reply_valid),
      .reply_o(reply),
      .reply_taken_i(reply_taken),
      .bus_o,
      .bus_i
  );

  heddle_frame_sender sender (
      .clk_i,
      .rst_i,
      .valid_i(reply_valid),
      .symbol_i(reply),
      .taken_o(reply_taken),
      .valid_o(tx_valid_o),
      .data_o(tx_data_o),
      .ready_i(tx_ready_i)
  );

`ifdef HEDDLE_ASSERTIONS
  always_ff @(posedge clk_i) if (!rst_i) begin
    if (bus_o.valid) waits_for_the_memory: assert (enable_i);
  end
`endif
endmodule

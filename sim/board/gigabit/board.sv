// A board that exists only in simulation: the core with LiteDRAM and DDR3, a serial port, and the
// Ethernet link with its burst port at a gigabit. The PHY's side is bytes at 125 MHz, without pins.
module board
  import heddle_config_pkg::*;
  import heddle_port_pkg::*;
(
    input  logic       clk_i,
    input  logic       fast_clk_i,
    input  logic       uart_rx_i,
    output logic       uart_tx_o,
    input  logic       phy_clk_i,
    input  logic [9:0] phy_i,  // Valid, last and a byte
    output logic [8:0] phy_o,  // Valid and a byte
    output logic [2:0] leds_o
);
  logic rst, rx_valid, tx_valid, tx_ready;
  logic [7:0] rx_data, tx_data;

  reset reset (.clk_i, .locked_i(1'b1), .rst_o(rst));

  uart #(.CLOCK_MHZ(CLOCK_MHZ)) uart (
      .clk_i,
      .rst_i(rst),
      .rx_i(uart_rx_i),
      .tx_o(uart_tx_o),
      .rx_valid_o(rx_valid),
      .rx_data_o(rx_data),
      .tx_valid_i(tx_valid),
      .tx_data_i(tx_data),
      .tx_ready_o(tx_ready)
  );

  line_request_t line;
  line_data_t line_data;
  bus_request_t host, burst, word;
  bus_reply_t reply;
  logic line_valid, line_ready, line_done, line_taken, word_ready, host_sent_q;

  assign leds_o[0] = 1'b0;

  heddle_gpu #(.BURST_PORT(1'b1)) gpu (
      .clk_i,
      .rst_i(rst),
      .blocked_warps_i('0),
      .rx_valid_i(rx_valid),
      .rx_data_i(rx_data),
      .rx_ready_o(),
      .tx_valid_o(tx_valid),
      .tx_data_o(tx_data),
      .tx_ready_i(tx_ready),
      .busy_o(leds_o[1]),
      .faulted_o(leds_o[2]),
      .cable_i(1'b1),
      .phy_rx_clk_i(phy_clk_i),
      .phy_rx_i(phy_i),
      .phy_tx_clk_i(phy_clk_i),
      .phy_tx_valid_o(phy_o[8]),
      .phy_tx_data_o(phy_o[7:0]),
      .phy_tx_ready_i(1'b1),
      .burst_o(burst),
      .burst_ready_i(word_ready),
      .burst_i('{reply.done && !host_sent_q, reply.data}),
      .memory_ready_i(1'b1),
      .fell_back_i(1'b0),
      .restart_o(),
      .request_valid_o(line_valid),
      .request_o(line),
      .request_ready_i(line_ready),
      .response_valid_i(line_done),
      .response_data_i(line_data),
      .response_ready_o(line_taken),
      .host_o(host),
      .host_i('{reply.done && host_sent_q, reply.data}),
      .ram_o(),
      .ram_data_i('0)
  );

  // The serial link's words and the bursts share a port, since the two links take turns.
  assign word = host.valid ? host : burst;

  always_ff @(posedge clk_i) host_sent_q <= host.valid && !reply.done && (host_sent_q || word_ready);

  litedram_ddr3 memory (
      .clk_i,
      .rst_i(rst),
      .line_valid_i(line_valid),
      .line_write_i(line.write),
      .line_address_i(line.address),
      .line_bytes_i(line.bytes),
      .line_data_i(line.data),
      .line_ready_o(line_ready),
      .line_done_o(line_done),
      .line_data_o(line_data),
      .line_taken_i(line_taken),
      .word_valid_i(word.valid && !host_sent_q),
      .word_write_i(word.write),
      .word_address_i(word.address[BUS_ADDRESS_BITS-1:2]),
      .word_bytes_i('1),
      .word_data_i(word.data),
      .word_ready_o(word_ready),
      .word_done_o(reply.done),
      .word_data_o(reply.data),
      .word_taken_i(1'b1)
  );
endmodule

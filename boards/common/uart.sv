// A serial port with 8 data bits, no parity and one stop bit.
module uart #(
    parameter int unsigned CLOCK_MHZ = 24
) (
    input  logic       clk_i,
    input  logic       rst_i,
    input  logic       rx_i,
    output logic       tx_o,

    output logic       rx_valid_o,
    output logic [7:0] rx_data_o,
    input  logic       tx_valid_i,
    input  logic [7:0] tx_data_i,
    output logic       tx_ready_o
);
  logic [1:0] synchroniser_q;
  logic slow;

  line_rate #(CLOCK_MHZ) rate (clk_i, rst_i, synchroniser_q[1], slow);

  // ---- Receive: the start bit shifts through ahead of the data, and ends the byte ----

  logic [8:0] received_q;
  logic receiving_q, rx_tick;

  bit_timer #(CLOCK_MHZ, 1'b1) rx_timer (clk_i, slow, receiving_q, rx_tick);

  assign rx_data_o = received_q[7:0];

  always_ff @(posedge clk_i) begin
    synchroniser_q <= {synchroniser_q[0], rx_i};
    rx_valid_o <= rx_tick && !received_q[0];
    if (!receiving_q) begin
      received_q  <= '1;
      receiving_q <= !synchroniser_q[1];
    end else if (rx_tick) begin
      received_q <= {synchroniser_q[1], received_q[8:1]};
      // A start bit that is gone by its middle was a glitch.
      if (!received_q[0] || (received_q == '1 && synchroniser_q[1])) receiving_q <= 1'b0;
    end
    if (rst_i) receiving_q <= 1'b0;
  end

  // ---- Send: the stop bit shifts out behind the data, and ends the byte ----

  logic [8:0] sending_q;
  logic tx_tick;

  bit_timer #(CLOCK_MHZ) tx_timer (clk_i, slow, !rst_i, tx_tick);

  assign tx_ready_o = tx_tick && sending_q == '0;

  always_ff @(posedge clk_i) begin
    if (tx_tick) begin
      if (sending_q != '0) {sending_q, tx_o} <= 10'(sending_q);
      else if (tx_valid_i) {sending_q, tx_o} <= {1'b1, tx_data_i, 1'b0};
    end
    if (rst_i) {sending_q, tx_o} <= 10'd1;
  end
endmodule

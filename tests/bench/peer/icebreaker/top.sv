// The soft CPU with the UP5K's SPRAM, only for its area and routed clock.
module top (
    input  logic clock_12mhz_i,
    input  logic uart_rx_i,
    output logic busy_led_o
);
  logic rst, signal, half_q;
  logic [14:0] address;
  logic [3:0] write;
  logic [31:0] stored;
  logic [1:0][31:0] loaded;

  peer peer (
      .clk_i(clock_12mhz_i), .rst_i(rst), .signal_o(signal), .address_o(address), .write_o(write),
      .data_o(stored), .data_i(loaded[half_q])
  );

  for (genvar n = 0; n < 4; n++) begin : g_block
    SB_SPRAM256KA block (
        .CLOCK(clock_12mhz_i), .ADDRESS(address[13:0]), .DATAIN(stored[16*(n%2)+:16]),
        .MASKWREN({{2{write[2*(n%2)+1]}}, {2{write[2*(n%2)]}}}),
        .WREN(write != '0 && address[14] == 1'(n / 2)), .DATAOUT(loaded[n/2][16*(n%2)+:16]),
        .CHIPSELECT(1'b1), .STANDBY(1'b0), .SLEEP(1'b0), .POWEROFF(1'b1)
    );
  end

  always_ff @(posedge clock_12mhz_i) {rst, busy_led_o, half_q} <= {uart_rx_i, signal, address[14]};
endmodule

// The LAN8720 module on the header, from its pins to bytes. All of it runs on the module's 50 MHz.
// Without a module there is no such clock, and then no pin of the header is ever driven.
module lan8720
  import heddle_ethernet_pkg::*;
(
    input  logic       clk_i,
    output logic       cable_o,
    output octet_t     rx_o,
    input  logic       tx_valid_i,
    input  logic [7:0] tx_data_i,
    output logic       tx_ready_o,

    input  logic [2:0] rx_pins_i,   // CRS_DV and RXD
    inout  wire  [2:0] tx_pins_io,  // TX_EN and TXD
    inout  wire        mdc_io,
    inout  wire        mdio_io
);
  logic rst, mdc, mdio_out, mdio_drive, mdio_in, mdio_in_q;
  logic [2:0] received, sent;

  reset reset (.clk_i, .locked_i(1'b1), .rst_o(rst));

  // boards/litex/rmii.py takes this from LiteEth.
  liteeth_rmii rmii (
      .clk_i,
      .rst_i(rst),
      .crs_dv_i(received[2]),
      .rxd_i(received[1:0]),
      .rx_valid_o(rx_o.valid),
      .rx_last_o(rx_o.last),
      .rx_data_o(rx_o.data),
      .tx_valid_i,
      .tx_data_i,
      .tx_ready_o,
      .tx_en_o(sent[2]),
      .txd_o(sent[1:0])
  );

  lan8720_setup setup (
      .clk_i,
      .rst_i(rst),
      .cable_o,
      .mdc_o(mdc),
      .mdio_o(mdio_out),
      .drive_o(mdio_drive),
      .mdio_i(mdio_in_q)
  );

  always_ff @(posedge clk_i) mdio_in_q <= mdio_in;

  // verilator lint_off PINCONNECTEMPTY
  for (genvar n = 0; n < 3; n++) begin : g_data
    logic outgoing, released;

    IFS1P3BX in (.SCLK(clk_i), .SP(1'b1), .PD(1'b0), .D(rx_pins_i[n]), .Q(received[n]));
    OFS1P3BX out (.SCLK(clk_i), .SP(1'b1), .PD(1'b0), .D(sent[n]), .Q(outgoing));
    OFS1P3BX enable (.SCLK(clk_i), .SP(1'b1), .PD(1'b0), .D(rst), .Q(released));
    BB pad (.I(outgoing), .T(released), .O(), .B(tx_pins_io[n]));
  end

  BB mdc_pad (.I(mdc), .T(rst), .O(), .B(mdc_io));
  BB mdio_pad (.I(mdio_out), .T(!mdio_drive), .O(mdio_in), .B(mdio_io));
  // verilator lint_on PINCONNECTEMPTY
endmodule

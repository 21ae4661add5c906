// The ULX3S around its FPGA.
module board (
    input  logic       clk_i,
    input  logic       fast_clk_i,
    input  logic       uart_rx_i,
    output logic       uart_tx_o,
`ifdef HEDDLE_ETHERNET
    // The module's pins, in the order of sim/board/lan8720.h.
    input  logic       phy_clk_i,
    input  logic [3:0] phy_i,
    output logic [4:0] phy_o,
`endif
    output logic [2:0] leds_o
);
  logic clock, enable, select, driven;
  logic [2:0] command;
  logic [1:0] bank, mask;
  logic [12:0] address;
  wire [15:0] data;

`ifdef HEDDLE_ETHERNET
  tri0 [2:0] rmii_tx;
  tri0 mdc;
  tri1 mdio;

  assign mdio  = phy_i[3] ? 1'bz : 1'b0;
  assign phy_o = {mdc, mdio, rmii_tx};
`endif

  top fpga (
`ifdef HEDDLE_ETHERNET
      .rmii_clock_i(phy_clk_i),
      .rmii_rx_i(phy_i[2:0]),
      .rmii_tx_io(rmii_tx),
      .mdc_io(mdc),
      .mdio_io(mdio),
`endif
      .clock_25mhz_i(clk_i),
      .uart_rx_i,
      .uart_tx_o,
      .heartbeat_led_o(leds_o[0]),
      .busy_led_o(leds_o[1]),
      .fault_led_o(leds_o[2]),
      .esp32_straps_i(2'b11),
      .sdram_clock_o(clock),
      .sdram_enable_o(enable),
      .sdram_select_o(select),
      .sdram_command_o(command),
      .sdram_bank_o(bank),
      .sdram_address_o(address),
      .sdram_mask_o(mask),
      .sdram_data_io(data)
  );

  always_comb board_pkg::core_clock = clk_i;
  always_comb board_pkg::fast_clock = fast_clk_i;

  assign driven = data !== 16'bz;

  // Estimates of the time out of the FPGA's pad and back into one. A clock that is calibrated
  // meets one board, in the middle. A fixed one must suit all.
  localparam int unsigned FASTEST_TRIP_PS = heddle_config_pkg::FAST_SDRAM != 0 ? 4000 : 3000;
  localparam int unsigned SLOWEST_TRIP_PS = heddle_config_pkg::FAST_SDRAM != 0 ? 5000 : 6000;
  // The slowest chip's figures.
  localparam int unsigned ACCESS_PS = heddle_config_pkg::FAST_SDRAM != 0 ? 5400 : 7500;
  localparam int unsigned OUTPUT_HOLD_PS = 2500;

  sdram_chip sdram (
      ACCESS_PS + SLOWEST_TRIP_PS, OUTPUT_HOLD_PS + FASTEST_TRIP_PS,
      clock, enable, select, command, bank, address, mask, data, driven
  );
endmodule

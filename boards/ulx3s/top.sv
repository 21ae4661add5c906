// Heddle on the ULX3S.
module top
  import heddle_config_pkg::*;
  import heddle_sdram_pkg::*;
(
    input  logic        clock_25mhz_i,
    input  logic        uart_rx_i,
    output logic        uart_tx_o,
    output logic        heartbeat_led_o,
    output logic        busy_led_o,
    output logic        fault_led_o,
    // verilator lint_off UNUSEDSIGNAL
    input  logic [1:0]  esp32_straps_i,  // Only for the pull-ups that pins.lpf explains
    // verilator lint_on UNUSEDSIGNAL

`ifdef HEDDLE_ETHERNET
    input  logic        rmii_clock_i,
    input  logic [2:0]  rmii_rx_i,
    inout  wire  [2:0]  rmii_tx_io,
    inout  wire         mdc_io,
    inout  wire         mdio_io,
`endif

    output logic        sdram_clock_o,
    output logic        sdram_enable_o,
    output logic        sdram_select_o,
    output logic [2:0]  sdram_command_o,
    output logic [1:0]  sdram_bank_o,
    output logic [12:0] sdram_address_o,
    output logic [1:0]  sdram_mask_o,
    inout  wire  [15:0] sdram_data_io
);
  if (CACHE_BYTES == 0) begin : g_bad_memory
    $error("the ULX3S needs cache_bytes above 0 for its SDRAM; BOARD=template uses block RAM");
  end
  if (MEMORY_BYTES > 33554432) begin : g_too_much_memory
    $error("the ULX3S's SDRAM pins reach 33554432 bytes; lower memory_bytes, or use a simulator");
  end

  // The chip's clock rises just before the core's next edge. A slow clock leaves time for a safer
  // place, far from every other edge. docs/boards/sdram.md works out the margins.
  localparam int unsigned PERIOD_PS = 1_000_000 / CLOCK_MHZ;
  localparam bit SLOW = CLOCK_MHZ <= 30;
  localparam int unsigned CHIP_DELAY_PS = SLOW ? PERIOD_PS / 4 : PERIOD_PS - 3300;

  logic clk, locked, sdram_clk, sdram_locked, sdram_rst, chip_clk, drive;
  // verilator lint_off UNUSEDSIGNAL
  logic delayed_clk;
  pll_control_t pll_control;
  // verilator lint_on UNUSEDSIGNAL
  logic [15:0] data_out, data_in;
  logic [1:0] mask;
  sdram_command_t command;

  pll #(CLOCK_MHZ, CHIP_DELAY_PS) pll (
      .clock_25mhz_i, .clk_o(clk), .delayed_clk_o(delayed_clk), .locked_o(locked)
  );

  if (FAST_SDRAM != 0) begin : g_fast
    sdram_pll sdram_pll (
        .clk_i(clk),
        .control_i(pll_control),
        .sdram_clk_o(sdram_clk),
        .chip_clk_o(chip_clk),
        .locked_o(sdram_locked)
    );
  end else begin : g_one_clock
    assign sdram_clk = clk;
    assign chip_clk = delayed_clk;
    assign sdram_locked = locked;
  end

`ifdef HEDDLE_ETHERNET
  heddle_ethernet_pkg::octet_t phy_rx;
  logic cable, phy_tx_valid, phy_tx_ready;
  logic [7:0] phy_tx_data;

  lan8720 phy (
      .clk_i(rmii_clock_i),
      .cable_o(cable),
      .rx_o(phy_rx),
      .tx_valid_i(phy_tx_valid),
      .tx_data_i(phy_tx_data),
      .tx_ready_o(phy_tx_ready),
      .rx_pins_i(rmii_rx_i),
      .tx_pins_io(rmii_tx_io),
      .mdc_io,
      .mdio_io
  );
`endif

  // verilator lint_off PINCONNECTEMPTY
  system system (
`ifdef HEDDLE_ETHERNET
      .phy_clk_i(rmii_clock_i),
      .cable_i(cable),
      .phy_rx_i(phy_rx),
      .phy_tx_valid_o(phy_tx_valid),
      .phy_tx_data_o(phy_tx_data),
      .phy_tx_ready_i(phy_tx_ready),
`endif
      .clk_i(clk),
      .locked_i(locked),
      .rst_o(),
      .uart_rx_i,
      .uart_tx_o,
      .heartbeat_o(heartbeat_led_o),
      .busy_o(busy_led_o),
      .fault_o(fault_led_o),
      .sdram_clk_i(sdram_clk),
      .sdram_locked_i(sdram_locked),
      .sdram_pll_o(pll_control),
      .sdram_rst_o(sdram_rst),
      .sdram_command_o(command),
      .sdram_data_o(data_out),
      .sdram_mask_o(mask),
      .sdram_drive_o(drive),
      .sdram_data_i(data_in),
      .ram_o(),
      .ram_data_i('0)
  );
  // verilator lint_on PINCONNECTEMPTY

  sdram_pads #(.EARLY_DATA(SLOW)) pads (
      .clk_i(sdram_clk),
      .chip_clk_i(chip_clk),
      .rst_i(sdram_rst),
      .command_i(command),
      .data_i(data_out),
      .mask_i(mask),
      .drive_i(drive),
      .data_o(data_in),
      .clock_pin_o(sdram_clock_o),
      .command_pins_o({sdram_command_o, sdram_bank_o, sdram_address_o}),
      .mask_pins_o(sdram_mask_o),
      .data_pins_io(sdram_data_io)
  );

  assign {sdram_enable_o, sdram_select_o} = 2'b10;
endmodule

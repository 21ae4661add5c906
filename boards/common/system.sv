// What every board has between its clock and its memory: reset, serial port, LEDs and the GPU.
// A board connects the SDRAM's ports or the RAM's, which rtl/heddle.sv explains.
module system
  import config_pkg::*;
  import core_pkg::*;
  import memory_pkg::*;
(
    input  logic                        clk_i,
    input  logic                        locked_i,  // The clock is stable
    output logic                        rst_o,
    input  logic                        uart_rx_i,
    output logic                        uart_tx_o,
    output logic                        heartbeat_o,
    output logic                        busy_o,
    output logic                        fault_o,

    output sdram_command_t              sdram_command_o,
    output logic [15:0]                 sdram_data_o,
    output logic                        sdram_drive_o,
    input  logic [15:0]                 sdram_data_i,

    output logic [1:0][MEMORY_BITS-4:0] ram_address_o,
    output logic [1:0]                  ram_write_o,
    output logic [3:0]                  ram_bytes_o,
    output word_t                       ram_data_o,
    input  word_t [1:0]                 ram_data_i
);
  logic rx_valid, tx_valid, tx_ready, busy, faulted;
  logic [7:0] rx_data, tx_data;

  reset reset (.clk_i, .locked_i, .rst_o);

  uart #(.CLOCK_MHZ(CLOCK_MHZ)) uart (
      .clk_i,
      .rst_i(rst_o),
      .rx_i(uart_rx_i),
      .tx_o(uart_tx_o),
      .rx_valid_o(rx_valid),
      .rx_data_o(rx_data),
      .tx_valid_i(tx_valid),
      .tx_data_i(tx_data),
      .tx_ready_o(tx_ready)
  );

  heddle gpu (
      .clk_i,
      .rst_i(rst_o),
      .held_i('0),
      .rx_valid_i(rx_valid),
      .rx_data_i(rx_data),
      // verilator lint_off PINCONNECTEMPTY
      .rx_ready_o(),
      // verilator lint_on PINCONNECTEMPTY
      .tx_valid_o(tx_valid),
      .tx_data_o(tx_data),
      .tx_ready_i(tx_ready),
      .busy_o(busy),
      .faulted_o(faulted),
      .*
  );

  // One beat takes between half a second and a second.
  logic [$clog2(CLOCK_MHZ*500_000)-1:0] beat_q;

  assign heartbeat_o = beat_q[$high(beat_q)];

  always_ff @(posedge clk_i) begin
    beat_q <= rst_o ? '0 : beat_q + 1'b1;
    {busy_o, fault_o} <= {busy, faulted};
  end
endmodule

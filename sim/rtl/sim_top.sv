// The GPU with plain ports for the C++ harness, and the monitor that lock-step and statistics use.
module sim_top
  import core_pkg::*;
  import memory_pkg::*;
(
    input  logic        clk_i,
    input  logic        rst_i,
    input  logic        trace_i,
    // verilator lint_off UNUSEDSIGNAL
    input  logic [63:0] held_warps_i,
    // verilator lint_on UNUSEDSIGNAL
    input  logic        rx_valid_i,
    input  logic [7:0]  rx_data_i,
    output logic        rx_ready_o,
    output logic        tx_valid_o,
    output logic [7:0]  tx_data_o,
    input  logic        tx_ready_i,
    output logic        busy_o,
    output logic        counting_o,

    output logic [2:0]  sdram_command_o,
    output logic [1:0]  sdram_bank_o,
    output logic [12:0] sdram_address_o,
    output logic [15:0] sdram_data_o,
    output logic        sdram_drive_o,
    input  logic [15:0] sdram_data_i,

    output logic [31:0] ram0_address_o,
    output logic [31:0] ram1_address_o,
    output logic [3:0]  ram0_write_o,
    output logic [3:0]  ram1_write_o,
    output logic [31:0] ram_data_o,
    input  logic [31:0] ram0_data_i,
    input  logic [31:0] ram1_data_i
);
  logic [1:0][MEMORY_BITS-4:0] ram_address;
  logic [1:0] ram_write;
  logic [3:0] ram_bytes;

  assign ram0_write_o = ram_write[0] ? ram_bytes : '0;
  assign ram1_write_o = ram_write[1] ? ram_bytes : '0;
  assign ram0_address_o = 32'(ram_address[0]);
  assign ram1_address_o = 32'(ram_address[1]);

  // The registers of a board's pads.
  sdram_command_t command;
  logic [15:0] data_out, data_in_q;
  logic drive;

  always_ff @(posedge clk_i) begin
    {sdram_command_o, sdram_bank_o, sdram_address_o} <= command;
    {sdram_data_o, sdram_drive_o, data_in_q} <= {data_out, drive, sdram_data_i};
  end

  heddle gpu (
      .clk_i,
      .rst_i,
      .held_i(warp_set_t'(held_warps_i)),
      .rx_valid_i,
      .rx_data_i,
      .rx_ready_o,
      .tx_valid_o,
      .tx_data_o,
      .tx_ready_i,
      .busy_o,
      // verilator lint_off PINCONNECTEMPTY
      .faulted_o(),
      // verilator lint_on PINCONNECTEMPTY
      .sdram_command_o(command),
      .sdram_data_o(data_out),
      .sdram_drive_o(drive),
      .sdram_data_i(data_in_q),
      .ram_address_o(ram_address),
      .ram_write_o(ram_write),
      .ram_bytes_o(ram_bytes),
      .ram_data_o,
      .ram_data_i({ram1_data_i, ram0_data_i})
  );

  assign counting_o = gpu.control.counting;

  monitor monitor (.clk_i, .rst_i, .detailed_i(trace_i));
endmodule

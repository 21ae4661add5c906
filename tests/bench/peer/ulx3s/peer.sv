// VexRiscv behind Heddle's own SDRAM controller. A cache line is one burst, and stores are posted.
// The programs store whole words, so the byte masks are left out.
module peer
  import heddle_sdram_pkg::*;
(
    input  logic        clk_i,
    input  logic        rst_i,
    output logic        signal_o,
    output logic [17:0] command_o,
    output logic [15:0] data_o,
    output logic        drive_o,
    input  logic [15:0] data_i
);
  logic valid, write, burst, ready, takes, reading_q, arrived_q, drive;
  logic [29:0] address;
  logic [31:0] stored, loaded, loaded_q, oldest, write_data;
  logic [15:0] data_out, data_in_q;
  sdram_command_t command;
  // verilator lint_off UNUSEDSIGNAL
  logic [3:0] bytes;
  logic [1:0] mask;
  logic has_stores;
  beat_t announced, delivered;
  // verilator lint_on UNUSEDSIGNAL

  cpu cpu (
      .clk_i, .rst_i(!ready), .signal_o, .valid_o(valid), .write_o(write), .burst_o(burst),
      .address_o(address), .bytes_o(bytes), .data_o(stored),
      .done_i(write ? valid && takes : arrived_q), .data_i(loaded_q)
  );

  heddle_sdram_bursts sdram (
      .clk_i, .rst_i, .restart_i(1'b0), .ready_o(ready), .takes_o(takes),
      .burst_i('{
          valid: ready && valid && !reading_q,
          write: write,
          tag: 1'b0,
          address: $clog2(heddle_config_pkg::MEMORY_BYTES)'({address, 2'b0}),
          last: burst ? 7 : 0
      }),
      .announced_o(announced), .write_i({4'hf, write_data}), .delivered_o(delivered), .mask_o(mask),
      .read_data_o(loaded), .command_o(command), .data_o(data_out), .drive_o(drive),
      .data_i(data_in_q)
  );

  heddle_fifo #(.WIDTH(32), .DEPTH(8)) stores (
      .clk_i, .rst_i, .push_i(valid && write && takes), .data_i(stored),
      .pop_i(announced.valid && announced.write), .valid_o(has_stores), .head_o(oldest)
  );
  heddle_delay #(.WIDTH(32), .CYCLES(WRITE_DATA_CYCLES)) until_due (
      .clk_i, .d_i(oldest), .q_o(write_data)
  );

  always_ff @(posedge clk_i) begin
    if (valid && !write && takes) reading_q <= 1'b1;
    if (!ready || (arrived_q && !burst)) reading_q <= 1'b0;
    arrived_q <= delivered.valid && !delivered.write;
    loaded_q <= loaded;
    {command_o, data_o, drive_o, data_in_q} <= {command, data_out, drive, data_i};
  end
endmodule

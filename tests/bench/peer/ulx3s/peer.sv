// VexRiscv behind Heddle's own SDRAM controller. A cache line is one burst, and stores are posted.
// The programs store whole words, so the byte masks are left out.
//
// In the CPU's favour, its words cross to the SDRAM's clock and back with no synchronisers.
module peer
  import heddle_sdram_pkg::*;
(
    input  logic        clk_i,
    input  logic        sdram_clk_i,
    input  logic        rst_i,
    output logic        signal_o,
    output logic [17:0] command_o,
    output logic [15:0] data_o,
    output logic        drive_o,
    input  logic [15:0] data_i
);
  logic valid, write, burst, ready, takes, reading_q, drive, has_room, asks;
  logic [29:0] address;
  logic [31:0] stored, loaded, write_data;
  logic [15:0] data_out, data_in_q;
  sdram_command_t command;
  // verilator lint_off UNUSEDSIGNAL
  logic [3:0] bytes;
  logic [1:0] mask;
  beat_t announced, delivered;
  // verilator lint_on UNUSEDSIGNAL

  // Three queues, each filled on one clock and emptied on the other.
  burst_t bursts[2], oldest;
  logic [31:0] stores[8], loads[8];
  logic [1:0] bursts_in_q, bursts_out_q;
  logic [2:0] stores_in_q, stores_out_q;
  logic [3:0] loads_in_q, loads_out_q;

  assign has_room = bursts_in_q - bursts_out_q != 2'd2;
  assign asks = ready && valid && !reading_q && has_room;

  cpu cpu (
      .clk_i, .rst_i(!ready), .signal_o, .valid_o(valid), .write_o(write), .burst_o(burst),
      .address_o(address), .bytes_o(bytes), .data_o(stored),
      .done_i(write ? asks : loads_in_q != loads_out_q), .data_i(loads[loads_out_q[2:0]])
  );

  always_ff @(posedge clk_i) begin
    if (asks) begin
      bursts[bursts_in_q[0]] <= '{
          valid: 1'b1,
          write: write,
          tag: 1'b0,
          address: $clog2(heddle_config_pkg::MEMORY_BYTES)'({address, 2'b0}),
          last: burst ? 7 : 0
      };
      bursts_in_q <= bursts_in_q + 1'b1;
      reading_q <= !write;
    end
    if (asks && write) {stores[stores_in_q], stores_in_q} <= {stored, stores_in_q + 1'b1};
    if (loads_in_q != loads_out_q) {loads_out_q, reading_q} <= {loads_out_q + 1'b1, burst};
    if (!ready) {bursts_in_q, stores_in_q, loads_out_q, reading_q} <= '0;
  end

  always_comb begin
    oldest = bursts[bursts_out_q[0]];
    oldest.valid = ready && bursts_in_q != bursts_out_q;
  end

  heddle_sdram_bursts sdram (
      .clk_i(sdram_clk_i), .rst_i, .warm_i(1'b0), .restart_i(1'b0), .ready_o(ready),
      .burst_i(oldest), .takes_o(takes), .announced_o(announced), .write_i({4'hf, write_data}),
      .delivered_o(delivered), .read_data_o(loaded),
      .command_o(command), .data_o(data_out), .mask_o(mask), .drive_o(drive), .data_i(data_in_q)
  );
  heddle_delay #(.WIDTH(32), .CYCLES(WRITE_DATA_CYCLES)) until_due (
      .clk_i(sdram_clk_i), .d_i(stores[stores_out_q]), .q_o(write_data)
  );

  always_ff @(posedge sdram_clk_i) begin
    if (oldest.valid && takes) bursts_out_q <= bursts_out_q + 1'b1;
    if (announced.valid && announced.write) stores_out_q <= stores_out_q + 1'b1;
    if (delivered.valid && !delivered.write)
      {loads[loads_in_q[2:0]], loads_in_q} <= {loaded, loads_in_q + 1'b1};
    if (!ready) {bursts_out_q, stores_out_q, loads_in_q} <= '0;
    {command_o, data_o, drive_o, data_in_q} <= {command, data_out, drive, data_i};
  end
endmodule

// VexRiscv on the UP5K's SPRAM. A load takes two cycles, and a store one.
module peer (
    input  logic        clk_i,
    input  logic        rst_i,
    output logic        signal_o,
    output logic [14:0] address_o,
    output logic [3:0]  write_o,
    output logic [31:0] data_o,
    input  logic [31:0] data_i
);
  logic valid, write, loaded_q;
  logic [3:0] bytes;
  // verilator lint_off UNUSEDSIGNAL
  logic burst;
  logic [29:0] address;
  // verilator lint_on UNUSEDSIGNAL

  cpu cpu (
      .clk_i, .rst_i, .signal_o, .valid_o(valid), .write_o(write), .burst_o(burst),
      .address_o(address), .bytes_o(bytes), .data_o, .done_i(loaded_q || (valid && write)), .data_i
  );

  assign address_o = address[14:0];
  assign write_o = valid && write && !rst_i ? bytes : '0;

  always_ff @(posedge clk_i) loaded_q <= valid && !write && !loaded_q && !rst_i;
endmodule

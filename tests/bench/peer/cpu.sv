// VexRiscv, with its two Wishbone buses joined into one. Data goes first.
module cpu (
    input  logic        clk_i,
    input  logic        rst_i,
    output logic        signal_o,  // The program's store to an address with the top bit set
    output logic        valid_o,
    output logic        write_o,
    output logic        burst_o,   // More words of a cache line follow
    output logic [29:0] address_o,
    output logic [3:0]  bytes_o,
    output logic [31:0] data_o,
    input  logic        done_i,
    input  logic [31:0] data_i
);
  logic code_valid, code_cycle, data_valid, data_cycle, data_write, for_data_q, held_q, for_data;
  logic [29:0] code_address, data_address;
  logic [2:0] code_kind, data_kind;

  // verilator lint_off PINMISSING
  VexRiscv core (
      .clk(clk_i), .reset(rst_i), .externalResetVector('0),
      .timerInterrupt(1'b0), .softwareInterrupt(1'b0), .externalInterruptArray('0),
      .iBusWishbone_CYC(code_cycle), .iBusWishbone_STB(code_valid), .iBusWishbone_ADR(code_address),
      .iBusWishbone_CTI(code_kind), .iBusWishbone_DAT_MISO(data_i), .iBusWishbone_ERR(1'b0),
      .iBusWishbone_ACK(done_i && !for_data),
      .dBusWishbone_CYC(data_cycle), .dBusWishbone_STB(data_valid), .dBusWishbone_ADR(data_address),
      .dBusWishbone_CTI(data_kind), .dBusWishbone_DAT_MISO(data_i), .dBusWishbone_ERR(1'b0),
      .dBusWishbone_WE(data_write), .dBusWishbone_SEL(bytes_o), .dBusWishbone_DAT_MOSI(data_o),
      .dBusWishbone_ACK((done_i && for_data) || signal_o)
  );
  // verilator lint_on PINMISSING

  assign signal_o = data_cycle && data_valid && data_address[29];
  assign for_data = held_q ? for_data_q : data_cycle && data_valid && !signal_o;
  assign valid_o = for_data ? data_cycle && data_valid : code_cycle && code_valid;
  assign write_o = for_data && data_write;
  assign burst_o = (for_data ? data_kind : code_kind) == 3'b010;
  assign address_o = for_data ? data_address : code_address;

  always_ff @(posedge clk_i) begin
    for_data_q <= for_data;
    if (valid_o) held_q <= !done_i || burst_o;
    if (rst_i) held_q <= 1'b0;
  end
endmodule

// The words by which the serial line's owner gives the board its address and key. hw/machine.ini
// has the map. A request takes effect, and is answered, in its one cycle of valid_i.
module heddle_pairing_registers
  import heddle_pkg::*;
  import heddle_ethernet_pkg::*;
#(
    parameter int unsigned SLOTS = 8,
    parameter bit GIGABIT = 1'b0
) (
    input  logic        clk_i,
    input  logic        rst_i,
    input  logic        valid_i,
    input  logic        write_i,
    input  logic [2:0]  word_i,
    input  logic [31:0] data_i,
    output logic [31:0] data_o,

    input  logic        cable_i,
    input  logic [31:0] expected_i,
    output logic        rewind_o,
    output pairing_t    pairing_o
);
  always_comb
    case (32'(word_i))
      PAIRING_ADDRESS, PAIRING_ADDRESS + 1: data_o = pairing_o.address[word_i[0]];
      PAIRING_EXPECTED: data_o = expected_i;
      PAIRING_STATE:
      data_o = SLOTS << PAIRING_SLOTS_SHIFT | (GIGABIT ? PAIRING_GIGABIT : 0) |
          (cable_i ? PAIRING_CABLE : 0) | (pairing_o.on ? PAIRING_ON : 0);
      default: data_o = '0;
    endcase

  always_ff @(posedge clk_i) begin
    rewind_o <= valid_i && write_i && word_i == 3'(PAIRING_EXPECTED);
    if (valid_i && write_i) begin
      pairing_o.on <= word_i == 3'(PAIRING_STATE) && (data_i & PAIRING_ON) != '0;
      for (int n = 0; n < 2; n++) begin
        if (word_i == 3'(PAIRING_ADDRESS + n)) pairing_o.address[n] <= data_i;
        if (word_i == 3'(PAIRING_KEY + n)) pairing_o.key[n] <= data_i;
        if (word_i == 3'(PAIRING_TOKEN + n)) pairing_o.token[n] <= data_i;
      end
    end
    if (rst_i) {pairing_o.on, pairing_o.address} <= '0;
  end
endmodule

// RAM of four 9-bit bytes a word, with two ports that both read and write. Port A writes single
// bytes. Reads answer in the next cycle. Reading a word while either port writes it gives an
// undefined value, and the two ports may not write one word in the same cycle.
module heddle_dual_port_ram #(
    parameter int unsigned DEPTH = 1024
) (
    input  logic                     clk_i,
    input  logic [$clog2(DEPTH)-1:0] a_address_i,
    input  logic [3:0]               a_write_i,
    input  logic [35:0]              a_data_i,
    output logic [35:0]              a_data_o,
    input  logic [$clog2(DEPTH)-1:0] b_address_i,
    input  logic                     b_write_i,
    input  logic [35:0]              b_data_i,
    output logic [35:0]              b_data_o
);
  (* no_rw_check *) logic [35:0] words[DEPTH];

  // One process for each port, so that synthesis sees no priority between their writes.
  always @(posedge clk_i) begin
    a_data_o <= words[a_address_i];
    for (int k = 0; k < 4; k++) if (a_write_i[k]) words[a_address_i][9*k+:9] <= a_data_i[9*k+:9];
  end

  always @(posedge clk_i) begin
    b_data_o <= words[b_address_i];
    if (b_write_i) words[b_address_i] <= b_data_i;
  end

`ifdef HEDDLE_ASSERTIONS
  always_ff @(posedge clk_i) begin
    if (b_write_i && a_write_i != '0)
      ports_never_write_one_word: assert (a_address_i != b_address_i);
  end
`endif
endmodule

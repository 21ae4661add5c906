// RAM with one write port and one read port, which answers in the next cycle. A word has PARTS
// equal parts with a write enable each. Reading a word while it is written gives an undefined
// value.
module heddle_ram #(
    parameter int unsigned WIDTH = 32,
    parameter int unsigned DEPTH = 256,
    parameter int unsigned PARTS = 1
) (
    input  logic                     clk_i,
    input  logic [PARTS-1:0]         write_i,
    input  logic [$clog2(DEPTH)-1:0] write_address_i,
    input  logic [WIDTH-1:0]         write_data_i,
    input  logic [$clog2(DEPTH)-1:0] read_address_i,
    output logic [WIDTH-1:0]         read_data_o
);
  localparam int unsigned PART = WIDTH / PARTS;

  (* no_rw_check *) logic [WIDTH-1:0] words[2**$clog2(DEPTH)];

  always_ff @(posedge clk_i) begin
    read_data_o <= words[read_address_i];
    for (int p = 0; p < PARTS; p++)
      if (write_i[p]) words[write_address_i][p*PART+:PART] <= write_data_i[p*PART+:PART];
  end

  if (PART * PARTS != WIDTH) begin : g_bad_parts
    $error("a RAM's WIDTH must be a multiple of its PARTS");
  end
endmodule

// The operands that do not come from registers: the constant bank, immediates and local IDs.
// They follow the decoded instruction by 1 + DEEP cycles, as the registers' values do.
module uniforms
  import config_pkg::*;
  import heddle_pkg::*;
  import core_pkg::*;
(
    input  logic            clk_i,
    input  bank_write_t     bank_write_i,
    input  id_write_t       id_write_i,
    // Between launches the host reads the bank; the word comes in the next cycle.
    input  logic            host_reads_i,
    input  bank_index_t     host_index_i,
    output word_t           bank_word_o,

    input  warp_t           warp_i,
    input  slot_t           slot_i,
    input  logic            constant_i,
    input  logic [6:0]      constant_index_i,
    input  word_t           immediate_i,
    input  logic [1:0]      dimension_i,
    output word_t           uniform_o,
    output id_t [LANES-1:0] local_ids_o
);
  bank_index_t index;
  logic constant_q;
  word_t immediate_q;
  id_t [LANES-1:0] local_ids;

  always_comb
    if (host_reads_i) index = host_index_i;
    else if (constant_index_i < 7'(BANK_GROUP_WORDS))
      index = group_word(slot_i, constant_index_i[2:0]);
    else index = bank_index_t'(constant_index_i);

  ram #(.WIDTH(32), .DEPTH(BANK_ENTRIES)) bank (
      .clk_i,
      .write_i(bank_write_i.valid),
      .write_address_i(bank_write_i.index),
      .write_data_i(bank_write_i.data),
      .read_address_i(index),
      .read_data_o(bank_word_o)
  );

  ram #(.WIDTH($bits(local_ids)), .DEPTH(4 * WARPS)) ids (
      .clk_i,
      .write_i(id_write_i.valid),
      .write_address_i({id_write_i.warp, id_write_i.dimension}),
      .write_data_i(id_write_i.ids),
      .read_address_i({warp_i, dimension_i}),
      .read_data_o(local_ids)
  );

  always_ff @(posedge clk_i) begin
    constant_q  <= constant_i;
    immediate_q <= immediate_i;
  end

  delay #(32, DEEP) uniform (clk_i, constant_q ? bank_word_o : immediate_q, uniform_o);
  delay #($bits(local_ids), DEEP) id (clk_i, local_ids, local_ids_o);
endmodule

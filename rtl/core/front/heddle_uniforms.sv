// The operands that do not come from registers: the constant bank, immediates and local IDs. They
// follow the decoded instruction by ISSUE_TO_X0 cycles, as the registers do. The first
// BANK_GROUP_WORDS words of the constant bank exist once for each slot, and hold its group's IDs.
module heddle_uniforms
  import heddle_config_pkg::*;
  import heddle_pkg::*;
  import heddle_core_pkg::*;
(
    input  logic            clk_i,
    input  constant_write_t constant_write_i,
    input  id_write_t       id_write_i,
    // Between launches the host reads the constant bank; the word comes in the next cycle.
    input  logic            host_reads_i,
    input  constant_index_t host_index_i,
    output word_t           constant_word_o,

    input  warp_t           warp_i,
    input  slot_t           slot_i,
    input  logic            constant_i,
    input  logic [6:0]      constant_index_i,
    input  word_t           immediate_i,
    input  logic [1:0]      dimension_i,
    output word_t           uniform_o,
    output id_t [LANES-1:0] local_ids_o
);
  constant_index_t index;
  logic constant_q;
  word_t immediate_q;
  id_t [LANES-1:0] local_ids;

  always_comb
    if (host_reads_i) index = host_index_i;
    else if (constant_index_i < 7'(BANK_GROUP_WORDS))
      index = group_word(slot_i, constant_index_i[2:0]);
    else index = constant_index_t'(constant_index_i);

  heddle_ram #(.WIDTH(32), .DEPTH(CONSTANT_ENTRIES)) constant_bank (
      .clk_i,
      .write_i(constant_write_i.valid),
      .write_address_i(constant_write_i.index),
      .write_data_i(constant_write_i.data),
      .read_address_i(index),
      .read_data_o(constant_word_o)
  );

  heddle_ram #(.WIDTH($bits(local_ids)), .DEPTH(4 * WARPS)) ids (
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

  heddle_delay #(.WIDTH(32), .CYCLES(DECODE_REGISTERS)) uniform (
      .clk_i, .d_i(constant_q ? constant_word_o : immediate_q), .q_o(uniform_o)
  );
  heddle_delay #(.WIDTH($bits(local_ids)), .CYCLES(DECODE_REGISTERS)) id (
      .clk_i, .d_i(local_ids), .q_o(local_ids_o)
  );

`ifdef HEDDLE_ASSERTIONS
  always_ff @(posedge clk_i) begin
    if (constant_write_i.valid && !host_reads_i)
      constant_bank_is_written_within_its_size:
        assert (32'(constant_write_i.index) < CONSTANT_ENTRIES);
  end
`endif
endmodule

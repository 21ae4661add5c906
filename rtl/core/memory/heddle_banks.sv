// The block RAM that holds local memory and the cache's lines, one bank for each lane.
//
// The pipeline has port A of each bank. Port B moves whole lines: it stores a fill when one comes,
// and at all other times reads the line that is to be written back.
//
// A block RAM's bytes have nine bits. The ninth says that the byte was stored since its line came
// into the cache, and only such bytes are written back.
//
// Neither port ever waits. The cache must keep them from writing the same row at once, which it
// does by reserving a line until its fill has come.
module heddle_banks
  import heddle_config_pkg::*;
  import heddle_core_pkg::*;
  import heddle_memory_pkg::*;
  import heddle_port_pkg::*;
(
    input  logic        clk_i,
    input  row_t        row_i  [LANES],
    input  logic [3:0]  write_i[LANES],
    input  logic        claims_i,        // The row's other bytes are marked as not stored
    input  mask_t       add_i,           // These banks add store_i to the word that they read
    input  word_t       store_i[LANES],
    output word_t       load_o [LANES],  // A cycle later

    input  logic        fill_i,
    input  set_way_t    fill_set_way_i,
    input  line_data_t  fill_data_i,  // A cycle after fill_i
    input  set_way_t    evict_set_way_i,
    output line_data_t  evicted_o,    // LINE_READ_CYCLES later, unless fill_i was high
    output line_bytes_t evicted_bytes_o
);
  function automatic logic [35:0] marked(word_t word, logic [3:0] marks);
    return {marks[3], word[31:24], marks[2], word[23:16],
            marks[1], word[15:8], marks[0], word[7:0]};
  endfunction

  // verilator lint_off UNUSEDSIGNAL
  function automatic word_t unmarked(logic [35:0] bits);
    return {bits[34:27], bits[25:18], bits[16:9], bits[7:0]};
  endfunction
  // verilator lint_on UNUSEDSIGNAL

  row_t line_row_q;
  logic fills_q;

  always_ff @(posedge clk_i) begin
    line_row_q <= cache_row(fill_i ? fill_set_way_i : evict_set_way_i);
    fills_q <= fill_i;
  end

  for (genvar n = 0; n < LANES; n++) begin : g_bank
    row_t row;
    logic [3:0] write;
    word_t store;
    logic [35:0] loaded, evicted;

    heddle_bank_adder adder (
        .clk_i,
        .adds_i(add_i[n]),
        .row_i(row_i[n]),
        .write_i(write_i[n]),
        .store_i(store_i[n]),
        .load_i(load_o[n]),
        .row_o(row),
        .write_o(write),
        .store_o(store)
    );

    heddle_dual_port_ram #(.DEPTH(2 ** $bits(row_t))) bank (
        .clk_i,
        .a_address_i(row),
        .a_write_i(claims_i ? '1 : write),
        .a_data_i(marked(store, write)),
        .a_data_o(loaded),
        .b_address_i(line_row_q),
        .b_write_i(fills_q),
        .b_data_i(marked(fill_data_i[n], '0)),
        .b_data_o(evicted)
    );

    assign load_o[n] = unmarked(loaded);
    assign evicted_o[n] = unmarked(evicted);
    assign evicted_bytes_o[n] = {evicted[35], evicted[26], evicted[17], evicted[8]};
  end

`ifdef HEDDLE_ASSERTIONS
  always_ff @(posedge clk_i) begin
    if (fill_i) fill_takes_two_cycles: assert (!fills_q);
  end
`endif
endmodule

// The block RAM that holds local memory and the cache's lines, one bank for each lane.
//
// The pipeline has port A of each bank. Port B moves whole lines: it stores a fill when one comes,
// and at all other times reads the line that is to be written back.
//
// Neither port ever waits. The cache must keep them from writing the same row at once, which it
// does by reserving a line until its fill has come.
module heddle_banks
  import heddle_config_pkg::*;
  import heddle_core_pkg::*;
  import heddle_memory_pkg::*;
  import heddle_port_pkg::*;
(
    input  logic       clk_i,
    input  row_t       row_i  [LANES],
    input  logic [3:0] write_i[LANES],
    input  mask_t      add_i,           // These banks add store_i to the word that they read
    input  word_t      store_i[LANES],
    output word_t      load_o [LANES],  // A cycle later

    input  logic       fill_i,
    input  set_way_t   fill_set_way_i,
    input  line_data_t fill_data_i,  // A cycle after fill_i
    input  set_way_t   evict_set_way_i,
    output line_data_t evicted_o     // LINE_READ_CYCLES later, unless fill_i was high
);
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
        .a_write_i(write),
        .a_data_i(store),
        .a_data_o(load_o[n]),
        .b_address_i(line_row_q),
        .b_write_i(fills_q),
        .b_data_i(fill_data_i[n]),
        .b_data_o(evicted_o[n])
    );
  end

`ifdef HEDDLE_ASSERTIONS
  always_ff @(posedge clk_i) begin
    if (fill_i) fill_takes_two_cycles: assert (!fills_q);
  end
`endif
endmodule

// The block RAM that holds local memory and the cache's lines, one bank for each lane.
//
// The pipeline has one port of each bank, and the SDRAM the other. The SDRAM announces words to
// write back and delivers words to fill on alternate cycles, so the two never meet.
module banks
  import config_pkg::*;
  import core_pkg::*;
  import memory_pkg::*;
(
    input  logic       clk_i,
    input  row_t       row_i  [LANES],
    input  logic [3:0] write_i[LANES],
    input  mask_t      add_i,           // These banks add store_i to the word that they read
    input  word_t      store_i[LANES],
    output word_t      load_o [LANES],  // A cycle later

    // verilator lint_off UNUSEDSIGNAL
    input  beat_t      announced_i,
    input  beat_t      delivered_i,
    // verilator lint_on UNUSEDSIGNAL
    input  word_t      fill_i,
    output word_t      evicted_o        // WRITE_DATA_CYCLES after its announcement
);
  logic fills;
  row_t line_row_q;
  mask_t fill_q;
  word_t fill_data_q, line[LANES];

  assign fills = delivered_i.valid && !delivered_i.write &&
      delivered_i.client inside {CLIENT_DATA, CLIENT_DATA_FINAL};

  always_ff @(posedge clk_i) begin
    line_row_q <= cache_row(announced_i.valid ? announced_i.place : delivered_i.place);
    fill_q <= mask_t'(fills) << delivered_i.index;
    fill_data_q <= fill_i;
  end

  for (genvar n = 0; n < LANES; n++) begin : g_bank
    row_t row;
    logic [3:0] write;
    word_t store;

    bank_adder adder (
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

    dual_port_ram #(2 ** $bits(row_t)) bank (
        .clk_i,
        .a_address_i(row),
        .a_write_i(write),
        .a_data_i(store),
        .a_data_o(load_o[n]),
        .b_address_i(line_row_q),
        .b_write_i(fill_q[n]),
        .b_data_i(fill_data_q),
        .b_data_o(line[n])
    );
  end

  // Pick the word to write back in two steps, first among banks that share a switch.
  logic [index_bits(FAR)-1:0] far;
  logic [index_bits(NEAR)-1:0] near;
  word_t candidate_q[NEAR];

  delay #($bits(far), 2) hold_far (clk_i, $bits(far)'(32'(announced_i.index) / NEAR % FAR), far);
  delay #($bits(near), 3) hold_near (clk_i, $bits(near)'(32'(announced_i.index) % NEAR), near);

  for (genvar n = 0; n < NEAR; n++) begin : g_candidate
    word_t column[FAR];
    for (genvar f = 0; f < FAR; f++) begin : g_bank
      assign column[f] = line[NEAR*f+n];
    end
    always_ff @(posedge clk_i) candidate_q[n] <= column[far];
  end

  always_ff @(posedge clk_i) evicted_o <= candidate_q[near];
endmodule

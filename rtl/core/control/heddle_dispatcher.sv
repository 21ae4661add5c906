// Gives the launch's groups to free slots, x first, and writes each group's IDs to the constant
// bank. An offer holds until it is taken. While run_i is low it forgets the launch.
//
// Six counters run over the grid: the group's ID and its first global ID, in three dimensions. They
// live in a RAM with their steps and share one adder, which takes 7 cycles for each dimension.
module heddle_dispatcher
  import heddle_config_pkg::*;
  import heddle_pkg::*;
  import heddle_core_pkg::*;
(
    input  logic              clk_i,
    input  logic              run_i,
    input  logic              host_writes_i,  // Only between launches
    input  logic [4:0]        host_index_i,
    input  word_t             host_data_i,

    input  logic [GROUPS-1:0] free_i,
    output constant_write_t   constant_write_o,
    output logic              offer_o,  // The group in slot_o may start
    output slot_t             slot_o,
    input  logic              taken_i,
    output logic              exhausted_o
);
  typedef enum logic [3:0] {
    FIND_SLOT, READ_ID, LOAD_ID, COMPARE_ID, READ_STEP, STEP_ID, LOAD_BASE, STEP_BASE, OFFER
  } state_e;

  state_e state_q;
  logic [1:0] dimension_q;
  logic carry_q, wraps_q;  // This dimension advances; it is at its last ID, so it wraps
  logic [2:0] read_word;
  word_t word, counter_q;

  always_comb
    unique case (state_q)
      LOAD_ID:   read_word = 3'(GRID_ID_LAST);
      READ_STEP: read_word = 3'(wraps_q ? GRID_ID_REWIND : GRID_ID_STEP);
      STEP_ID:   read_word = 3'(GRID_BASE);
      LOAD_BASE: read_word = 3'(wraps_q ? GRID_BASE_REWIND : GRID_BASE_STEP);
      default:   read_word = 3'(GRID_ID);
    endcase

  logic steps;
  logic [2:0] counter_word;

  assign counter_word = 3'(state_q == STEP_ID ? GRID_ID : GRID_BASE);
  assign steps = state_q inside {STEP_ID, STEP_BASE};

  heddle_ram #(.WIDTH(32), .DEPTH(4 * GRID_WORDS)) grid (
      .clk_i,
      .write_i(host_writes_i || (steps && carry_q)),
      .write_address_i(steps ? {dimension_q, counter_word} : host_index_i),
      .write_data_i(steps ? counter_q + word : host_data_i),
      .read_address_i({dimension_q, read_word}),
      .read_data_o(word)
  );

  assign offer_o = state_q == OFFER;
  assign constant_write_o = '{
          valid: steps,
          index: group_word(
              slot_o, 3'(state_q == STEP_ID ? BANK_GROUP_ID : BANK_GROUP_BASE) + 3'(dimension_q)
          ),
          data: counter_q
      };

  always_ff @(posedge clk_i) begin
    if (state_q inside {LOAD_ID, LOAD_BASE}) counter_q <= word;
    if (state_q == COMPARE_ID) wraps_q <= counter_q == word;

    unique case (state_q)
      FIND_SLOT: begin
        dimension_q <= '0;
        carry_q <= 1'b1;
        for (int s = GROUPS - 1; s >= 0; s--) if (free_i[s] || GROUPS == 1) slot_o <= slot_t'(s);
        if (free_i != '0 && !exhausted_o) state_q <= READ_ID;
      end
      STEP_BASE: begin
        dimension_q <= dimension_q + 1'b1;
        carry_q <= carry_q && wraps_q;
        state_q <= dimension_q == 2 ? OFFER : READ_ID;
      end
      OFFER:
      if (taken_i) begin
        exhausted_o <= carry_q;
        state_q <= FIND_SLOT;
      end
      default: state_q <= state_e'(state_q + 1'b1);
    endcase

    if (!run_i) begin
      state_q <= FIND_SLOT;
      exhausted_o <= 1'b0;
    end
  end

`ifdef HEDDLE_ASSERTIONS
  always_ff @(posedge clk_i) if (run_i) begin
    grid_is_written_between_launches: assert (!host_writes_i);
    if (offer_o) offers_only_a_free_slot: assert (free_i[slot_o] && !exhausted_o);
    if (taken_i) only_an_offer_is_taken: assert (offer_o);
  end
`endif
endmodule

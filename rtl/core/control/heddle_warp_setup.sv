// Lays the work-items of a group out over the warps of each slot, once for a launch. Every group
// that later runs in the slot has the same local IDs, so starting one costs the lanes nothing.
// Takes LANES + 3 cycles for each warp. The host must ask for no more slots than
// the warps can hold.
module heddle_warp_setup
  import heddle_config_pkg::*;
  import heddle_core_pkg::*;
(
    input  logic      clk_i,
    input  logic      rst_i,
    input  logic      start_i,
    output logic      busy_o,
    input  id_t [2:0] local_last_i,
    input  slot_t     last_slot_i,
    output setup_t    setup_o,
    output id_write_t ids_o,
    output warp_t     last_warp_o  // Of the first slot: the warps in a group, minus 1
);
  typedef enum logic [1:0] {IDLE, COUNT, WRITE} state_e;

  state_e state_q;
  id_t [2:0] id_q;
  id_t [2:0][LANES-1:0] ids_q;
  warp_t warp_q;
  slot_t slot_q;
  lane_t lane_q;
  mask_t absent_q;
  logic [1:0] dimension_q;
  logic [2:0] wraps;
  logic group_full_q;

  for (genvar d = 0; d < 3; d++) begin : g_dimension
    assign wraps[d] = id_q[d] == local_last_i[d];
  end

  assign busy_o = state_q != IDLE;
  assign setup_o = '{valid: state_q == WRITE, warp: warp_q, slot: slot_q, absent: absent_q};
  assign ids_o = '{
          valid: setup_o.valid, warp: warp_q, dimension: dimension_q, ids: ids_q[dimension_q]
      };

  always_ff @(posedge clk_i) begin
    unique case (state_q)
      IDLE: begin
        {id_q, lane_q, dimension_q, group_full_q, warp_q, slot_q} <= '0;
        if (start_i) state_q <= COUNT;
      end

      // Shift one work-item a cycle in from the top lane.
      COUNT: begin
        for (int d = 0; d < 3; d++) ids_q[d] <= (LANES * ID_BITS)'({id_q[d], ids_q[d]} >> ID_BITS);
        absent_q <= mask_t'({group_full_q, absent_q} >> 1);
        if (!group_full_q) begin
          id_q[0] <= wraps[0] ? '0 : id_q[0] + 1'b1;
          if (wraps[0]) id_q[1] <= wraps[1] ? '0 : id_q[1] + 1'b1;
          if (wraps[1:0] == '1) id_q[2] <= wraps[2] ? '0 : id_q[2] + 1'b1;
          group_full_q <= wraps == '1;
        end
        lane_q <= lane_q + 1'b1;
        if (LANES == 1 || lane_q == '1) state_q <= WRITE;
      end

      default: begin
        dimension_q <= dimension_q + 1'b1;
        if (dimension_q == 2) begin
          {dimension_q, group_full_q} <= '0;
          warp_q <= warp_q + 1'b1;
          if (slot_q == '0) last_warp_o <= warp_q;
          if (group_full_q && GROUPS > 1) slot_q <= slot_q + 1'b1;
          state_q <= group_full_q && (GROUPS == 1 || slot_q == last_slot_i) ? IDLE : COUNT;
        end
      end
    endcase
    if (rst_i) state_q <= IDLE;
  end

`ifdef HEDDLE_ASSERTIONS
  always_ff @(posedge clk_i) if (!rst_i) begin
    if (setup_o.valid) every_warp_has_a_work_item: assert (!setup_o.absent[0]);
  end
`endif
endmodule

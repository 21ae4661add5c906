// The SIMT pipeline. A warp goes round it once for each instruction:
//
//   scheduler -> lane_select -> fetch -> issue_queue -> decoder -> execute -> commit -> scheduler
//
// Nothing stalls and nothing is forwarded. Other warps fill the stages meanwhile.
module pipeline
  import config_pkg::*;
  import core_pkg::*;
(
    input  logic        clk_i,

    // Control
    input  logic        busy_i,
    input  logic        run_i,
    input  logic        hold_i,
    input  warp_set_t   held_i,
    input  pc_t         entry_i,
    input  setup_t      setup_i,
    input  id_write_t   ids_i,
    input  bank_write_t bank_i,
    input  bank_index_t bank_index_i,
    output word_t       bank_word_o,
    input  warp_set_t   wake_i,
    output warp_t       picked_o,
    input  slot_t       picked_slot_i,
    output report_t     report_o,
    output trip_t       trip_o,
    input  logic        printf_full_i,
    input  fault_kind_t interrupt_i,

    // Fetch: the other four follow pc_o by 1 + DEEP cycles
    output pc_t         pc_o,
    input  word_t       instruction_i,
    input  logic        fetched_i,
    output logic        wanted_o,
    output warp_t       fetch_warp_o,

    // Loads and stores: X1, X2, OUTCOME_STAGE and LOAD_STAGE
    output access_t     access_o,
    output word_t       b_o      [LANES],
    output word_t       c_o      [LANES],
    output word_t       address_o[LANES],
    input  outcome_t    outcome_i,
    input  word_t       load_i   [LANES]
);
  // ---- Pick a warp and its lanes, and fetch ----

  logic picked;
  warp_t picked_warp, ended_warp;
  warp_set_t retired;
  state_write_t state_write;
  ticket_t selected, fetched, issued;
  word_t instruction;
  logic unit_busy, upper_first;

  scheduler scheduler (
      .clk_i,
      .run_i,
      .hold_i,
      .held_i,
      .wake_i(wake_i | retired),
      .upper_first_i(upper_first),
      .valid_o(picked),
      .warp_o(picked_warp)
  );

  lane_select lane_select (
      .clk_i,
      .valid_i(picked),
      .warp_i(picked_warp),
      .warp_o(picked_o),
      .slot_i(picked_slot_i),
      .write_i(state_write),
      .pc_o,
      .ticket_o(selected)
  );

  assign wanted_o = selected.mask != '0;
  assign fetch_warp_o = selected.warp;

  always_comb begin
    fetched = selected;
    fetched.unfetched = wanted_o && !fetched_i;
    if (!fetched_i) fetched.mask = '0;
  end

  if (HAS_QUEUE) begin : g_queue
    logic blocked;

    issue_queue queue (
        .clk_i,
        .clear_i(!busy_i),
        .upper_first_i(upper_first),
        .ticket_i(fetched),
        .instruction_i,
        .fetched_i,
        .trip_i(trip_o),
        .trip_warp_i(ended_warp),
        .ticket_o(issued),
        .instruction_o(instruction),
        .blocked_o(blocked)
    );
    delay #(1, 3 + DEEP + COMMIT_STAGE) hold_blocked (clk_i, blocked, unit_busy);
  end else begin : g_no_queue
    assign {issued, instruction, unit_busy} = {fetched, instruction_i, 1'b0};
  end

  // ---- Decode, and gather the operands ----

  register_t [2:0] decoded_reads, reads;
  lane_op_t decoded_lane_op, lane_op;
  op_t decoded_op, op;
  logic constant;
  logic [6:0] constant_index;
  logic [1:0] dimension;
  word_t immediate, uniform;
  id_t [LANES-1:0] local_ids;

  decoder decoder (
      .instruction_i(instruction),
      .warp_i(issued.warp),
      .pc_i(issued.pc),
      .read_o(decoded_reads),
      .constant_o(constant),
      .constant_index_o(constant_index),
      .immediate_o(immediate),
      .dimension_o(dimension),
      .lane_o(decoded_lane_op),
      .op_o(decoded_op)
  );

  uniforms uniforms (
      .clk_i,
      .bank_write_i(bank_i),
      .id_write_i(ids_i),
      .host_reads_i(!busy_i),
      .host_index_i(bank_index_i),
      .bank_word_o,
      .warp_i(issued.warp),
      .slot_i(issued.slot),
      .constant_i(constant),
      .constant_index_i(constant_index),
      .immediate_i(immediate),
      .dimension_i(dimension),
      .uniform_o(uniform),
      .local_ids_o(local_ids)
  );

  ticket_t before_x1, x1;
  op_t op_before_x1;

  delay #($bits(reads), DEEP) hold_reads (clk_i, decoded_reads, reads);
  delay #($bits(lane_op_t), DEEP) hold_lane_op (clk_i, decoded_lane_op, lane_op);
  delay #($bits(ticket_t), 1 + DEEP) hold_ticket (clk_i, issued, before_x1);
  delay #($bits(op_t), 1 + DEEP) hold_op (clk_i, decoded_op, op_before_x1);

  // Without lanes the instruction word may be anything, and must do nothing.
  always_ff @(posedge clk_i) begin
    x1 <= before_x1;
    op <= op_before_x1;
    if (before_x1.mask == '0) begin
      op.access.kind <= ACCESS_NONE;
      op.flow.kind <= FLOW_NEXT;
      op.result.source <= FROM_NOWHERE;
    end
  end

  // ---- Execute ----

  mask_t condition, completed;

  assign access_o = '{
          op: op.access,
          warp: x1.warp,
          slot: x1.slot,
          mask: x1.mask,
          leader: LANES > 1 ? x1.state.leader : '0
      };

  execute execute (
      .clk_i,
      .read_i(reads),
      .lane_op_i(lane_op),
      .uniform_i(uniform),
      .local_ids_i(local_ids),
      .float_op_i(op.fpu),
      .extension_i(op.extension),
      .result_op_i(op.result),
      .b_o,
      .c_o,
      .address_o,
      .condition_o(condition),
      .completed_i(completed),
      .load_i
  );

  // ---- Commit ----

  ticket_t ending;
  flow_op_t flow_op;
  mask_t taken;
  outcome_t outcome;

  delay #($bits(ticket_t), COMMIT_STAGE - 2) to_commit (clk_i, x1, ending);
  delay #($bits(flow_op_t), COMMIT_STAGE - 2) hold_flow (clk_i, op.flow, flow_op);
  delay #(LANES, COMMIT_STAGE - 3) hold_condition (clk_i, condition, taken);
  delay #($bits(outcome_t), COMMIT_STAGE - OUTCOME_STAGE) hold_outcome (clk_i, outcome_i, outcome);

  commit commit (
      .clk_i,
      .ticket_i(ending),
      .op_i(flow_op),
      .taken_i(taken),
      .outcome_i(outcome),
      .entry_i,
      .setup_i,
      .interrupt_i,
      .printf_full_i,
      .unit_busy_i(unit_busy),
      .trip_o,
      .completed_o(completed),
      .write_o(state_write),
      .wake_o(retired),
      .report_o
  );

  delay #(WARP_BITS) hold_warp (clk_i, ending.warp, ended_warp);
  favour favour (clk_i, !busy_i, trip_o.valid, trip_o.missed, ended_warp, upper_first);
endmodule

// Everything that runs a launch but is not the pipeline: registers, dispatch, barriers, printf and
// the counters. It learns of each micro-op in COMMIT_STAGE, and steers the pipeline through run_o,
// pause_o and wake_o.
module heddle_control
  import heddle_config_pkg::*;
  import heddle_core_pkg::*;
  import heddle_port_pkg::*;
(
    input  logic            clk_i,
    input  logic            rst_i,
    input  logic            rst_pulse_i,  // The start of rst_i

    // The host's requests for the control space
    input  logic            valid_i,
    input  logic            write_i,
    input  logic [15:0]     address_i,
    input  word_t           data_i,
    output bus_reply_t      reply_o,
    output logic            interrupt_o,

    output logic            busy_o,
    output logic            faulted_o,
    output launch_t         launch_o,
    output map_write_t      map_write_o,
    output logic            start_o,
    output logic            run_o,
    output logic            pause_o,
    output logic            resume_o,
    output logic            flush_o,
    input  logic            memory_busy_i,
    input  traffic_t        traffic_i,

    output setup_t          setup_o,
    output id_write_t       ids_o,
    output constant_write_t constant_write_o,
    output constant_index_t constant_index_o,
    input  word_t           constant_word_i,
    output warp_set_t       wake_o,
    input  warp_t           picked_i,
    output slot_t           picked_slot_o,

    // COMMIT_STAGE
    input  report_t         report_i,
    input  uop_status_t     uop_status_i,
    output logic            printf_full_o,
    output fault_kind_t     pending_fault_o
);
  logic state_read, abort, halt, set_printf_tail, write_grid, write_constant;
  logic half_full, printf_room, counter_due;
  logic [39:0] cycles;
  fault_t fault, first_fault;
  printf_count_t printf_head;
  word_t printf_word, counter_word;

  heddle_registers registers (
      .clk_i,
      .rst_i,
      .valid_i,
      .write_i,
      .address_i,
      .data_i,
      .reply_o,
      .busy_i(busy_o),
      .fault_i(first_fault),
      .cycles_i(cycles),
      .printf_head_i(printf_head),
      .printf_word_i(printf_word),
      .constant_word_i,
      .counter_due_i(counter_due),
      .counter_word_i(counter_word),
      .launch_o,
      .start_o,
      .state_read_o(state_read),
      .abort_o(abort),
      .halt_o(halt),
      .set_printf_tail_o(set_printf_tail),
      .write_grid_o(write_grid),
      .write_constant_o(write_constant),
      .write_stack_o(map_write_o.to_stack),
      .write_segment_o(map_write_o.to_segment)
  );

  assign map_write_o.index = address_i[2+:$bits(map_write_o.index)];
  assign map_write_o.data  = data_i;

  heddle_printf_ring printf_ring (
      .clk_i,
      .clear_i(start_o || rst_i),
      .push_i(report_i.print),
      .end_i(report_i.print_end),
      .item_i(report_i.fault.item),
      .data_i(report_i.fault.value),
      .stop_o(printf_full_o),
      .resume_i(resume_o),
      .room_o(printf_room),
      .half_full_o(half_full),
      .head_o(printf_head),
      .set_tail_i(set_printf_tail),
      .tail_i(printf_count_t'(data_i)),
      .word_index_i(printf_count_t'(address_i >> 2)),
      .word_o(printf_word)
  );

  logic unreported_q;  // The host has not read the status since the launch ended

  always_ff @(posedge clk_i) unreported_q <= !rst_i && (busy_o || (unreported_q && !state_read));

  assign interrupt_o = busy_o ? half_full : unreported_q;
  assign faulted_o = first_fault.kind != '0;

  // ---- Groups ----

  logic setting_up, offer, taken, exhausted, all_free, diverged, at_barrier, dispatching, counting;
  logic [GROUPS-1:0] free;
  warp_t last_warp;
  slot_t offer_slot;
  constant_write_t group_ids;
  arrival_t arrival;
  fault_t reported;
  pc_t barrier_pc;

  heddle_warp_setup warp_setup (
      .clk_i,
      .rst_i,
      .start_i(start_o),
      .busy_o(setting_up),
      .local_last_i(launch_o.local_last),
      .last_slot_i(launch_o.last_slot),
      .setup_o,
      .ids_o,
      .last_warp_o(last_warp)
  );

  heddle_dispatcher dispatcher (
      .clk_i,
      .run_i(run_o),
      .host_writes_i(write_grid),
      .host_index_i(address_i[6:2]),
      .host_data_i(data_i),
      .free_i(free),
      .constant_write_o(group_ids),
      .offer_o(offer),
      .slot_o(offer_slot),
      .taken_i(taken),
      .exhausted_o(exhausted)
  );

  assign constant_index_o = constant_index_t'(address_i >> 2);
  assign constant_write_o =
      write_constant ? '{valid: 1'b1, index: constant_index_o, data: data_i} : group_ids;

  heddle_delay #(.WIDTH($bits(arrival_t)), .CYCLES(CONTROL_REGISTERS)) delay_arrival (
      .clk_i, .d_i(report_i.arrival), .q_o(arrival)
  );
  heddle_delay #(.WIDTH($bits(fault_t)), .CYCLES(CONTROL_REGISTERS)) delay_fault (
      .clk_i, .d_i(report_i.fault), .q_o(reported)
  );

  heddle_barriers barriers (
      .clk_i,
      .start_i(start_o),
      .setup_i(setup_o),
      .last_warp_i(last_warp),
      .picked_i,
      .picked_slot_o,
      .arrival_i(arrival),
      .pc_i(reported.pc),
      .diverged_o(diverged),
      .barrier_pc_o(barrier_pc),
      .free_o(free),
      .all_free_o(all_free),
      .at_barrier_o(at_barrier),
      .offer_i(offer),
      .offer_slot_i(offer_slot),
      .taken_o(taken),
      .wake_o
  );

  always_comb begin
    fault = reported;
    if (reported.kind == '0) begin
      fault.kind = diverged ? fault_kind_t'(heddle_pkg::FAULT_BARRIER) : '0;
      fault.pc   = barrier_pc;
    end
  end

  assign dispatching = free != '0 && !exhausted;

  heddle_launch_control launch (
      .clk_i,
      .rst_i,
      .start_i(start_o),
      .abort_i(abort),
      .halt_i(halt),
      .watchdog_i(launch_o.watchdog),
      .setting_up_i(setting_up),
      .memory_busy_i,
      .finished_i(exhausted && all_free),
      .dispatching_i(dispatching),
      .printf_stop_i(printf_full_o),
      .printf_room_i(printf_room),
      .fault_i(fault),
      .busy_o,
      .counting_o(counting),
      .run_o,
      .pause_o,
      .resume_o,
      .flush_o,
      .pending_fault_o,
      .fault_o(first_fault),
      .cycles_o(cycles)
  );

  // ---- Counters ----

  amounts_t amounts;

  heddle_events events (
      .clk_i,
      .counting_i(counting),
      .pause_i(pause_o),
      .dispatching_i(dispatching),
      .at_barrier_i(at_barrier),
      .memory_busy_i,
      .uop_status_i,
      .traffic_i,
      .amounts_o(amounts)
  );

  heddle_counters counters (
      .clk_i,
      .rst_i,
      .rst_pulse_i,
      .amounts_i(amounts),
      .word_index_i(address_i[2+:COUNTER_BITS+1]),
      .due_o(counter_due),
      .word_o(counter_word)
  );

`ifdef HEDDLE_ASSERTIONS
  always_ff @(posedge clk_i) if (!rst_i) begin
    constant_bank_has_one_writer: assert (!(write_constant && group_ids.valid));
    if (arrival.valid && run_o) only_a_running_group_arrives: assert (!free[arrival.slot]);
    if (busy_o && !counting) pipeline_is_empty_while_resting: assert (!uop_status_i.valid);
  end
`endif
endmodule

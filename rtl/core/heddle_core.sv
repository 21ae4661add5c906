// The GPU as a block: a register slave, an interrupt and a memory master. It knows no link and no
// memory chip. A configuration with a cache uses the memory port, and one without uses the RAM
// port; the other's outputs stay 0.
//
// Define HEDDLE_ASSERTIONS to have every module check its rules, and this one the contracts below.
// They hold from the end of `rst`, the stretched reset, so switch assertions off until then.
module heddle_core
  import heddle_config_pkg::*;
  import heddle_core_pkg::*;
  import heddle_port_pkg::*;
(
    input  logic                        clk_i,
    input  logic                        rst_i,            // Synchronous, for at least 2 cycles
    input  warp_set_t                   blocked_warps_i,  // Warps that may not issue; tie it to 0

    // The register bus. A request holds steady from bus_valid_i through the cycle of bus_done_o,
    // which has the data of a read. bus_valid_i is then low for a cycle. hw/machine.ini has the
    // addresses. Those below the control space reach the RAM port between launches, and otherwise
    // do nothing.
    input  logic                        bus_valid_i,
    input  logic                        bus_write_i,
    // verilator lint_off UNUSEDSIGNAL
    input  logic [31:0]                 bus_address_i,
    // verilator lint_on UNUSEDSIGNAL
    input  word_t                       bus_data_i,
    output logic                        bus_done_o,
    output word_t                       bus_data_o,

    // High while the printf ring is half full, and from a launch's end until the status is read.
    output logic                        interrupt_o,
    output logic                        busy_o,
    output logic                        faulted_o,

    // The memory port, which waits for any length of time.
    // - A request, and a response, holds steady from valid until the cycle of ready.
    // - Requests take effect in their order, and each gets one response, in that order. The
    //   response to a write says that others can now read it. At most MAX_REQUESTS are unanswered.
    // - The core takes a response in its second cycle, unless no other request is unanswered.
    // - restart_o marks a moment from which the launch's time is repeatable if the memory's is.
    //   None is unanswered then, unless the last launch was halted. Any memory may ignore it.
    // - rst_i forgets what is unanswered, so it must reset the memory's side too.
    output logic                        request_valid_o,
    output logic                        request_write_o,
    output line_address_t               request_address_o,
    output line_bytes_t                 request_bytes_o,  // That a write changes
    output line_data_t                  request_data_o,
    // verilator lint_off UNUSEDSIGNAL
    input  logic                        request_ready_i,
    input  logic                        response_valid_i,
    input  line_data_t                  response_data_i,
    // verilator lint_on UNUSEDSIGNAL
    output logic                        response_ready_o,
    output logic                        restart_o,

    // The RAM port: two single-port RAMs, with half of the memory each. They must answer in the
    // next cycle.
    output logic [1:0][MEMORY_BITS-4:0] ram_address_o,
    output logic [1:0]                  ram_write_o,
    output logic [3:0]                  ram_bytes_o,
    output word_t                       ram_data_o,
    // verilator lint_off UNUSEDSIGNAL
    input  ram_data_t                   ram_data_i
    // verilator lint_on UNUSEDSIGNAL
);
  logic rst, bus_valid;

  heddle_reset_stretcher stretcher (.clk_i, .rst_i, .rst_o(rst));

  // ---- The host's side ----

  bus_reply_t control_reply, memory_reply;
  logic for_control, refused_q;

  // The host's requests for memory are refused during a launch, and always if there is no RAM port.
  always_ff @(posedge clk_i) if (!bus_valid) refused_q <= busy_o || HAS_CACHE;

  assign bus_valid = bus_valid_i && !rst;
  assign for_control = (bus_address_i & heddle_pkg::CONTROL_IDENTITY) != '0;
  assign bus_done_o = control_reply.done || memory_reply.done ||
      (bus_valid && !for_control && refused_q);
  assign bus_data_o = for_control ? control_reply.data : memory_reply.data;

  // verilator lint_off UNUSEDSIGNAL
  launch_t launch;
  logic start, resume, flush, wanted;
  warp_t fetch_warp;
  // verilator lint_on UNUSEDSIGNAL
  logic run, pause, memory_busy, printf_full;
  map_write_t map_write;
  setup_t setup;
  id_write_t ids;
  constant_write_t constant_write;
  constant_index_t constant_index;
  word_t constant_word;
  warp_set_t released, refilled;
  warp_t picked;
  slot_t picked_slot;
  report_t report;
  uop_status_t uop_status;
  traffic_t traffic;
  fault_kind_t pending_fault;

  heddle_control control (
      .clk_i,
      .rst_i(rst),
      .rst_pulse_i(rst_i),
      .valid_i(bus_valid && for_control),
      .write_i(bus_write_i),
      .address_i(bus_address_i[15:0]),
      .data_i(bus_data_i),
      .reply_o(control_reply),
      .interrupt_o(interrupt_o),
      .busy_o,
      .faulted_o,
      .launch_o(launch),
      .map_write_o(map_write),
      .start_o(start),
      .run_o(run),
      .pause_o(pause),
      .resume_o(resume),
      .flush_o(flush),
      .memory_busy_i(memory_busy),
      .setup_o(setup),
      .ids_o(ids),
      .constant_write_o(constant_write),
      .constant_index_o(constant_index),
      .constant_word_i(constant_word),
      .wake_o(released),
      .picked_i(picked),
      .picked_slot_o(picked_slot),
      .report_i(report),
      .uop_status_i(uop_status),
      .traffic_i(traffic),
      .printf_full_o(printf_full),
      .pending_fault_o(pending_fault)
  );

  // ---- The pipeline and its memory ----

  pc_t pc;
  word_t instruction, b[LANES], c[LANES], address[LANES], load[LANES];
  logic fetched;
  access_t access;
  outcome_t outcome;

  heddle_pipeline pipeline (
      .clk_i,
      .busy_i(busy_o),
      .run_i(run),
      .pause_i(pause),
      .blocked_warps_i,
      .entry_i(launch.entry),
      .setup_i(setup),
      .ids_i(ids),
      .constant_write_i(constant_write),
      .constant_index_i(constant_index),
      .constant_word_o(constant_word),
      .wake_i(released | refilled),
      .picked_o(picked),
      .picked_slot_i(picked_slot),
      .report_o(report),
      .uop_status_o(uop_status),
      .printf_full_i(printf_full),
      .pending_fault_i(pending_fault),
      .pc_o(pc),
      .instruction_i(instruction),
      .fetched_i(fetched),
      .wanted_o(wanted),
      .fetch_warp_o(fetch_warp),
      .access_o(access),
      .b_o(b),
      .c_o(c),
      .address_o(address),
      .outcome_i(outcome),
      .load_i(load)
  );

  if (HAS_CACHE) begin : g_cached
    heddle_cached_memory memory (
        .clk_i,
        .rst_i(rst),
        .start_i(start),
        .flush_i(flush),
        .busy_o(memory_busy),
        .code_base_i(launch.code_base),
        .windows_i(launch.windows),
        .map_write_i(map_write),
        .pc_i(pc),
        .instruction_o(instruction),
        .fetched_o(fetched),
        .wanted_i(wanted),
        .warp_i(fetch_warp),
        .access_i(access),
        .b_i(b),
        .c_i(c),
        .address_i(address),
        .outcome_o(outcome),
        .load_o(load),
        .wake_o(refilled),
        .traffic_o(traffic),
        .request_valid_o,
        .request_o({request_write_o, request_address_o, request_bytes_o, request_data_o}),
        .request_ready_i,
        .response_valid_i,
        .response_data_i,
        .response_ready_o
    );
    assign restart_o = start || resume;
    assign memory_reply = '0;
    assign {ram_address_o, ram_write_o, ram_bytes_o, ram_data_o} = '0;
  end else begin : g_onchip
    heddle_onchip_memory memory (
        .clk_i,
        .code_base_i(launch.code_base),
        .windows_i(launch.windows),
        .map_write_i(map_write),
        .pc_i(pc),
        .instruction_o(instruction),
        .fetched_o(fetched),
        .access_i(access),
        .b_i(b),
        .c_i(c),
        .address_i(address),
        .outcome_o(outcome),
        .load_o(load),
        .host_i('{
            valid: bus_valid && !for_control && !refused_q,
            write: bus_write_i,
            control: 1'b0,
            address: BUS_ADDRESS_BITS'(bus_address_i),
            data: bus_data_i
        }),
        .host_o(memory_reply),
        .ram_address_o,
        .ram_write_o,
        .ram_bytes_o,
        .ram_data_o,
        .ram_data_i
    );
    assign {memory_busy, refilled, traffic} = '0;
    assign {request_valid_o, request_write_o, request_address_o} = '0;
    assign {request_bytes_o, request_data_o, response_ready_o, restart_o} = '0;
  end

`ifdef HEDDLE_ASSERTIONS
  always_ff @(posedge clk_i) if (!rst) begin
    if ($past(bus_valid && !bus_done_o))
      bus_request_holds_steady:
        assert (bus_valid_i && $stable({bus_write_i, bus_address_i}) && (!bus_write_i ||
            $stable(bus_data_i)));
    if ($past(bus_done_o)) bus_rests_after_a_request: assert (!bus_valid_i);
    if (bus_done_o) bus_answers_only_a_request: assert (bus_valid_i);
    if ($past(request_valid_o && !request_ready_i))
      memory_request_holds_steady:
        assert (request_valid_o && $stable({request_write_o, request_address_o}) &&
            $stable(request_bytes_o) && $stable(request_data_o));
    if (HAS_CACHE && $past(response_valid_i && !response_ready_o))
      memory_response_holds_steady: assert (response_valid_i && $stable(response_data_i));
    if (resume) resumes_with_the_memory_idle: assert (!memory_busy);
  end
`endif
endmodule

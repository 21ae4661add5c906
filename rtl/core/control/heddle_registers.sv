// The control space: what the host reads and writes to run a launch. hw/machine.ini has the map.
// A request is answered in its third cycle, which leaves time for the RAMs behind some words.
// A request for a counter first waits for the sweep. heddle_core.sv has the contract of the bus.
module heddle_registers
  import heddle_config_pkg::*;
  import heddle_pkg::*;
  import heddle_core_pkg::*;
  import heddle_port_pkg::*;
(
    input  logic          clk_i,
    input  logic          rst_i,
    input  logic          valid_i,
    input  logic          write_i,
    // verilator lint_off UNUSEDSIGNAL
    input  logic [15:0]   address_i,
    // verilator lint_on UNUSEDSIGNAL
    input  word_t         data_i,
    output bus_reply_t    reply_o,

    input  logic          busy_i,
    input  fault_t        fault_i,
    input  logic [39:0]   cycles_i,
    input  printf_count_t printf_head_i,
    input  word_t         printf_word_i,
    input  word_t         constant_word_i,
    input  logic          counter_due_i,
    input  word_t         counter_word_i,

    output launch_t       launch_o,
    // Each of these is high for one cycle, with data_i still steady.
    output logic          start_o,
    output logic          state_read_o,  // The reply says that no launch is running
    output logic          abort_o,
    output logic          halt_o,
    output logic          set_printf_tail_o,
    output logic          write_grid_o,
    output logic          write_constant_o,
    output logic          write_stack_o,
    output logic          write_segment_o
);
  logic [3:0] page;
  logic [4:0] word;
  logic second_q, done_q, writes, writes_launch_q, commands, for_counter;

  assign page = address_i[15:12];
  assign word = address_i[6:2];
  assign for_counter = (page & CONTROL_COUNTERS[15:12]) != '0;
  assign writes = valid_i && write_i && !second_q && !done_q;
  assign commands = writes_launch_q && word == 5'(LAUNCH_COMMAND);

  localparam address_t ALIGNED = ~address_t'(LIMIT_ALIGNMENT - 1);

  always_ff @(posedge clk_i) begin
    second_q <= valid_i && !second_q && !done_q && (write_i || !for_counter || counter_due_i);
    done_q <= second_q;
    if (rst_i) {second_q, done_q} <= '0;

    writes_launch_q <= writes && page == CONTROL_LAUNCH[15:12];
    write_grid_o <= writes && !busy_i && page == CONTROL_GRID[15:12];
    write_constant_o <= writes && !busy_i && page == CONTROL_BANK[15:12];
    write_stack_o <= writes && !busy_i && page == CONTROL_STACKS[15:12];
    write_segment_o <= writes && !busy_i && page == CONTROL_SEGMENTS[15:12];
    set_printf_tail_o <= writes_launch_q && word == 5'(LAUNCH_PRINTF_TAIL);
    start_o <= commands && !busy_i && data_i[1:0] == 2'(COMMAND_START);
    abort_o <= commands && data_i[1:0] == 2'(COMMAND_ABORT);
    halt_o <= commands && busy_i && data_i[1:0] == 2'(COMMAND_HALT);

    // A running launch keeps its settings, whatever a confused host may send.
    if (writes_launch_q && !busy_i)
      case (32'(word))
        LAUNCH_CODE_BASE: launch_o.code_base <= address_t'(data_i) & ALIGNED;
        LAUNCH_ENTRY: launch_o.entry <= data_i[2+:PC_BITS];
        LAUNCH_PRIVATE_BYTES: launch_o.windows.private_words <= data_i[PRIVATE_BITS-1:2];
        LAUNCH_LOCAL_SHIFT: begin
          launch_o.windows.local_shift <= data_i[4:0];
          launch_o.windows.local_mask  <= ~(~LOCAL_BITS'(0) << data_i[4:0]);
        end
        LAUNCH_LOCAL_LAST:
        for (int d = 0; d < 3; d++) launch_o.local_last[d] <= data_i[LIMIT_EXTENT_BITS*d+:ID_BITS];
        LAUNCH_SLOTS: launch_o.last_slot <= slot_t'(data_i) - 1'b1;
        LAUNCH_WATCHDOG: launch_o.watchdog <= data_i[23:0];
        default: ;
      endcase
  end

  // ---- Reading ----

  // Each readable page has an address bit that no readable page below it has, so one bit is tested.
  logic printf_q, constant_q, counter_q, identity_q;
  logic [STATUS_WORDS-1:0] status_q;

  always_ff @(posedge clk_i) begin
    {printf_q, constant_q, counter_q, status_q, identity_q} <= '0;
    if ((page & CONTROL_PRINTF[15:12]) != '0) printf_q <= 1'b1;
    else if ((page & CONTROL_BANK[15:12]) != '0) constant_q <= 1'b1;
    else if (for_counter) counter_q <= 1'b1;
    else if ((page & CONTROL_STATUS[15:12]) != '0) status_q <= STATUS_WORDS'(1) << word[2:0];
    else identity_q <= 1'b1;
  end

  function automatic word_t when(logic chosen, word_t value);
    return chosen ? value : '0;
  endfunction

  word_t state;

  assign state = 32'(fault_i.kind) << STATE_FAULT_SHIFT | when(busy_i, STATE_RUNNING);
  assign reply_o.done = done_q;
  assign state_read_o = done_q && !write_i && status_q[STATUS_STATE] &&
      (reply_o.data & STATE_RUNNING) == '0;

  heddle_delay #(.WIDTH(32), .CYCLES(CONTROL_REGISTERS)) answer (
      .clk_i,
      .d_i(when(printf_q, printf_word_i) |
      when(constant_q, constant_word_i) |
      when(counter_q, counter_word_i) |
      when(identity_q, IDENTITY_ROM[word]) |
      when(status_q[STATUS_STATE], state) |
      when(status_q[STATUS_PRINTF_HEAD], 32'(printf_head_i)) |
      when(status_q[STATUS_CYCLES_LOW], cycles_i[31:0]) |
      when(status_q[STATUS_CYCLES_HIGH], 32'(cycles_i[39:32])) |
      when(status_q[STATUS_FAULT_PC], 32'(fault_i.pc) << 2) |
      when(status_q[STATUS_FAULT_ITEM], 32'(fault_i.item)) |
      when(status_q[STATUS_FAULT_VALUE], fault_i.value)),
      .q_o(reply_o.data)
  );

  // Reading tells the pages apart by their highest address bit.
  if (!(CONTROL_PRINTF > CONTROL_BANK && CONTROL_BANK > CONTROL_COUNTERS &&
        CONTROL_COUNTERS > CONTROL_STATUS && CONTROL_STATUS > CONTROL_IDENTITY))
  begin : g_moved_pages
    $error("the pages that can be read must keep their order in hw/machine.ini");
  end

`ifdef HEDDLE_ASSERTIONS
  always_ff @(posedge clk_i) if (!rst_i) begin
    if ($past(busy_i)) settings_hold_during_a_launch: assert ($stable(launch_o));
    write_has_one_effect:
      assert ($onehot0({start_o, abort_o, halt_o, set_printf_tail_o, write_grid_o, write_constant_o,
          write_stack_o, write_segment_o}));
  end
`endif
endmodule

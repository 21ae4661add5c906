// Takes a launch from start to end, counts its cycles, and records its first fault.
//
// A launch must take the same number of cycles however fast the host drains printf. So the core
// comes to rest after every half of the ring, whether or not there is room for more. How long it
// rests depends on the host, and only those cycles are left out of the count.
module heddle_launch_control
  import heddle_pkg::*;
  import heddle_core_pkg::*;
(
    input  logic        clk_i,
    input  logic        rst_i,
    input  logic        start_i,        // Only while busy_o is low
    input  logic        abort_i,
    input  logic        halt_i,         // Ends the launch at once, even if it is stuck
    input  logic [23:0] watchdog_i,
    input  logic        setting_up_i,
    input  logic        dispatching_i,
    input  logic        memory_busy_i,
    input  logic        finished_i,     // Every group has ended
    input  logic        printf_stop_i,  // Half a ring has been printed
    input  logic        printf_room_i,  // There is room for another half
    input  fault_t      fault_i,

    output logic        busy_o,
    output logic        counting_o,  // The cycle is one of the launch's
    output logic        run_o,
    output logic        pause_o,     // Warps stay ready, but none is picked
    output logic        resume_o,
    output logic        flush_o,
    output fault_kind_t pending_fault_o,
    output fault_t      fault_o,
    output logic [39:0] cycles_o
);
  typedef enum logic [3:0] {
    IDLE,
    SET_UP,     // The warps get their local IDs, and the caches are emptied
    RUN,
    DRAIN,      // After a fault or half a printf ring: the pipeline empties
    SETTLE,     // The memory and the dispatcher finish what they began
    REST,       // Until the printf ring has room. These cycles are not counted
    RESUME,
    FLUSH,      // Tells the data cache to write its dirty lines back
    WRITE_BACK
  } state_e;

  // DRAIN lasts until every warp's last micro-op has left the pipeline, even if all are atomics
  // that the issue queue lets out one by one.
  localparam int unsigned PIPELINE_CYCLES = 32;  // A bound, which is checked below
  localparam int unsigned DRAIN_BITS = $clog2((2 ** WARP_BITS) * ATOMIC_CYCLES + PIPELINE_CYCLES);
  // Enough for the SDRAM to finish the refresh that resuming asks for.
  localparam int unsigned RESUME_BITS = 5;

  state_e state_q;
  logic [DRAIN_BITS-1:0] timer_q;
  logic faulted;

  assign busy_o = state_q != IDLE;
  assign counting_o = busy_o && state_q != REST;
  assign flush_o = state_q == FLUSH;
  assign resume_o = state_q == REST && printf_room_i;
  assign faulted = fault_o.kind != '0;

  always_ff @(posedge clk_i) begin
    run_o <= state_q inside {RUN, DRAIN, SETTLE, REST, RESUME} && !faulted;
    pause_o <= state_q != RUN;
    timer_q <= state_q inside {DRAIN, RESUME} ? timer_q + 1'b1 : '0;

    unique case (state_q)
      IDLE:   if (start_i) state_q <= SET_UP;
      SET_UP: if (!setting_up_i && !memory_busy_i) state_q <= RUN;
      RUN: begin
        if (faulted || printf_stop_i) state_q <= DRAIN;
        else if (finished_i) state_q <= FLUSH;
      end
      DRAIN:  if (timer_q == '1) state_q <= SETTLE;
      SETTLE: if (!memory_busy_i && (faulted || !dispatching_i)) state_q <= faulted ? FLUSH : REST;
      // An abort or the watchdog is reported at the next instruction that runs. So the core resumes
      // for it, even if the ring has no room.
      REST:    if (printf_room_i || pending_fault_o != '0) state_q <= RESUME;
      RESUME:  if (timer_q[RESUME_BITS-1:0] == '1) state_q <= RUN;
      FLUSH:   state_q <= WRITE_BACK;
      default: if (!memory_busy_i) state_q <= IDLE;
    endcase

    if (counting_o) cycles_o <= cycles_o + 1'b1;
    if (!faulted) fault_o <= fault_i;
    if (abort_i) pending_fault_o <= fault_kind_t'(FAULT_ABORT);
    else if (watchdog_i != '0 && cycles_o[LIMIT_WATCHDOG_SHIFT+:24] == watchdog_i)
      pending_fault_o <= fault_kind_t'(FAULT_WATCHDOG);

    if (halt_i) fault_o.kind <= fault_kind_t'(FAULT_ABORT);
    if (start_i || rst_i) {cycles_o, pending_fault_o, fault_o.kind} <= '0;
    if (rst_i || halt_i) state_q <= IDLE;
  end

  if (PIPELINE_CYCLES < WAKE_TO_PICK + PICK_TO_FETCHED + QUEUE_CYCLES + ISSUE_TO_X0 + WRITE_STAGE)
  begin : g_drain_too_short
    $error("PIPELINE_CYCLES must cover a micro-op from its pick to its write");
  end

`ifdef HEDDLE_ASSERTIONS
  always_ff @(posedge clk_i) if (!rst_i) begin
    if (start_i) starts_only_when_idle: assert (!busy_o);
    if ($past(faulted && !start_i && !halt_i && !rst_i))
      first_fault_stays: assert ($stable(fault_o));
    if (flush_o) flushes_only_at_the_end: assert (finished_i || faulted);
  end
`endif
endmodule

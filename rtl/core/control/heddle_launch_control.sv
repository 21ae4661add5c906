// Takes a launch from start to end, counts its cycles, and records its first fault.
//
// A launch takes the same cycles however fast the host drains printf. The core comes to rest after
// every half of the ring, whether or not there is room, and the count stops only while it rests.
module heddle_launch_control
  import heddle_pkg::*;
  import heddle_core_pkg::*;
(
    input  logic        clk_i,
    input  logic        rst_i,
    input  logic        start_i,        // Only while busy_o is low
    input  logic        abort_i,
    input  logic        halt_i,         // Waits for nothing, so it ends a launch that is stuck
    input  logic [23:0] watchdog_i,
    input  logic        setting_up_i,
    input  logic        dispatching_i,
    input  logic        memory_busy_i,
    input  logic        finished_i,     // Every group has ended
    input  logic        printf_stop_i,  // Half a ring has been printed
    input  logic        printf_room_i,  // There is room for another half
    input  fault_t      fault_i,

    output logic        busy_o,
    output logic        counting_o,     // The cycle is one of the launch's
    output logic        run_o,
    output logic        pause_o,         // Warps stay ready, but none is picked
    output logic        resume_o,
    output logic        flush_o,
    output fault_kind_t pending_fault_o,
    output fault_t      fault_o,
    output logic [39:0] cycles_o
);
  typedef enum logic [3:0] {
    IDLE, SET_UP, RUN, DRAIN, SETTLE, REST, RESUME, FLUSH, WRITE_BACK
  } state_e;

  // Enough for every warp's last instruction to leave the pipeline, were they all atomics.
  localparam int unsigned DRAIN_BITS = $clog2((2 ** WARP_BITS) * ATOMIC_CYCLES + 32);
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
      // A pending fault needs an instruction to blame, so the core runs once more even without room.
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
endmodule

// Finds out at power-up whether this board's SDRAM works on the fast clock, and at which phase.
//
// 1. At each phase of the chip's clock, from the PLL's own to the earliest, it starts the chip
//    afresh, writes some words and reads them back.
// 2. If SAFE_PHASES or more passed in a row, it moves to the middle of them and tests once more.
// 3. Otherwise it moves back, and has the PLL run at the core's rate.
//
// Until then the controller's reset and host port are its own. It uses the core's clock.
module heddle_sdram_calibrator
  import heddle_port_pkg::*;
  import heddle_sdram_pkg::*;
(
    input  logic         clk_i,
    input  logic         rst_i,
    output logic         done_o,
    output pll_control_t pll_o,
    input  logic         locked_i,  // Of any clock

    output logic         sdram_rst_o,
    output logic         warm_o,
    input  logic         ready_i,
    output bus_request_t host_o,
    // verilator lint_off UNUSEDSIGNAL
    input  bus_reply_t   host_i
    // verilator lint_on UNUSEDSIGNAL
);
  // Four phases on each side of the chosen one have passed. At 120 MHz that is 0.7 ns, for what
  // warmth and busier pins may change.
  localparam int unsigned SAFE_PHASES = 9;

  typedef enum logic [1:0] {SWEEP, CONFIRM, FALL_BACK} goal_e;
  typedef enum logic [2:0] {MOVE, SLOW_DOWN, LOCK, POWER_UP, TEST, JUDGE, DONE} state_e;
  typedef logic [4:0] phase_t;  // Steps before the PLL's own phase

  goal_e goal_q;
  state_e state_q;
  phase_t phase_q, target_q, middle_q, passes_q;
  logic [4:0] pause_q, attempt_q, word_q;
  logic locked, pause_ends, asks_q, reads_q, failed_q, found_q;

  heddle_synchroniser lock (.clk_i, .d_i(locked_i), .q_o(locked));

  // ---- The test ----

  // The halves of a word follow each other on the pins, and differ in every bit. Some words flip
  // all pins together, some against their neighbours. The others are unique to their address and
  // attempt, so that a write which was lost or went astray shows.
  logic [15:0] half_q;

  always_ff @(posedge clk_i)
    half_q <= word_q[2] ? {word_q, attempt_q, ~word_q, attempt_q[0]} : {8{word_q[1:0]}};

  // Repeating the word's number moves every address pin.
  assign host_o = '{
          valid: asks_q,
          write: !reads_q,
          control: 1'b0,
          address: BUS_ADDRESS_BITS'({{5{word_q}}, 2'b0}),
          data: {half_q, ~half_q}
      };

  // ---- The steps ----

  logic ends_safe_run, found;
  phase_t middle;

  assign ends_safe_run = !failed_q && 32'(passes_q) >= SAFE_PHASES - 1;
  assign found = found_q || ends_safe_run;
  assign middle = ends_safe_run ? phase_q - (passes_q >> 1) : middle_q;
  assign pause_ends = pause_q == '1;
  assign done_o = state_q == DONE;

  always_ff @(posedge clk_i) begin
    pause_q <= pause_q + 1'b1;
    sdram_rst_o <= rst_i || state_q inside {MOVE, SLOW_DOWN, LOCK};
    pll_o.rst <= state_q == SLOW_DOWN;
    pll_o.earlier <= phase_q < target_q;
    // The pulse is in the middle of a pause, far from any change of its direction.
    pll_o.step <= state_q == MOVE && phase_q != target_q && pause_q[4:3] == 2'b01;

    unique case (state_q)
      MOVE:
      if (pause_ends) begin
        if (phase_q != target_q) phase_q <= pll_o.earlier ? phase_q + 1'b1 : phase_q - 1'b1;
        else state_q <= goal_q == FALL_BACK ? SLOW_DOWN : LOCK;
      end
      SLOW_DOWN: begin
        {pll_o.slow, warm_o} <= 2'b10;
        if (pause_ends) state_q <= LOCK;
      end
      LOCK: begin
        if (!locked) pause_q <= '0;
        else if (pause_ends) state_q <= POWER_UP;
      end
      POWER_UP: begin
        {asks_q, reads_q, word_q, failed_q} <= '0;
        if (ready_i) state_q <= goal_q == FALL_BACK ? DONE : TEST;
      end
      TEST: begin
        asks_q <= !host_i.done;
        if (host_i.done) begin
          {reads_q, word_q} <= {reads_q, word_q} + 1'b1;
          if (reads_q && host_i.data != host_o.data) failed_q <= 1'b1;
          if (reads_q && word_q == '1) state_q <= JUDGE;
        end
      end
      JUDGE: begin
        {state_q, pause_q, warm_o} <= {MOVE, 5'b0, 1'b1};
        attempt_q <= attempt_q + 1'b1;
        if (goal_q == CONFIRM && !failed_q) state_q <= DONE;
        else if (goal_q == SWEEP && 32'(phase_q) < CALIBRATION_PHASES - 1)
          target_q <= phase_q + 1'b1;
        else if (goal_q == SWEEP && found) {goal_q, target_q} <= {CONFIRM, middle};
        else {goal_q, target_q} <= {FALL_BACK, phase_t'(0)};
        passes_q <= failed_q ? '0 : passes_q + 1'b1;
        {found_q, middle_q} <= {found, middle};
      end
      default: ;
    endcase

    if (rst_i) begin
      {goal_q, state_q} <= {SWEEP, LOCK};
      {phase_q, target_q, passes_q, pause_q, attempt_q, asks_q, found_q, warm_o, pll_o} <= '0;
    end
  end

`ifdef HEDDLE_ASSERTIONS
  always_ff @(posedge clk_i) if (!rst_i) begin
    if (pll_o.step || pll_o.rst) clock_changes_only_in_a_reset: assert (sdram_rst_o);
    phase_stays_in_its_range: assert (32'(phase_q) < CALIBRATION_PHASES);
  end
`endif
endmodule

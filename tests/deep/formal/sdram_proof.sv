// For any bursts, the scheduler keeps the data sheets' rules, which heddle_sdram_rules asserts.
// This adds the order of power-up, and that a refresh is never put off for long. A launch restarts
// the scheduler only when it is idle.
//
// The solver cannot count to 12,000, so here the scheduler's timer is cut loose and may run out at
// any time. refresh_timer_proof shows when it really does.
module sdram_proof
  import heddle_config_pkg::*;
  import heddle_sdram_pkg::*;
(
    input  logic        clk_i,
    input  logic        restart_i,
    input  burst_t      burst_i,
    output logic [2:0]  reached_o
);
  localparam int unsigned RESET_CYCLES = 2, RESTART_GAP = 15;

  logic [3:0] reset_q = '0, quiet_q;
  logic rst, restart, ready, takes;
  beat_t announced;
  sdram_command_t pins;

  assign rst = 32'(reset_q) < RESET_CYCLES;
  assign restart = restart_i && !rst && 32'(quiet_q) == RESTART_GAP;

  heddle_sdram_scheduler scheduler (
      .clk_i,
      .rst_i(rst),
      .warm_i(1'b0),
      .restart_i(restart),
      .ready_o(ready),
      .burst_i,
      .takes_o(takes),
      .command_o(pins),
      .beat_o(announced)
  );

  logic refreshes, moves_word, powered_q, owed_q;
  logic hurried_q;  // A whole refresh period has passed during the first refreshes
  logic [1:0] first_refreshes_q, bursts_ahead_q;
  logic [3:0] idle_q;

  assign refreshes = pins.kind == SDRAM_REFRESH;
  assign moves_word = pins.kind inside {SDRAM_READ, SDRAM_WRITE};

  always_ff @(posedge clk_i) begin
    if (rst) reset_q <= reset_q + 1'b1;
    if (rst || restart || !ready || !takes || announced.valid) quiet_q <= '0;
    else if (32'(quiet_q) != RESTART_GAP) quiet_q <= quiet_q + 1'b1;

    if (refreshes && !first_refreshes_q[1]) first_refreshes_q <= first_refreshes_q + 1'b1;

    // A refresh is owed for each period. It comes after at most two bursts have ended, and
    // meanwhile no 15 cycles pass without a word.
    idle_q <= owed_q && !refreshes && !moves_word ? idle_q + 1'b1 : '0;
    bursts_ahead_q <=
        owed_q && !refreshes ? bursts_ahead_q + 2'(announced.valid && announced.last) : '0;
    if (refreshes) owed_q <= 1'b0;
    if (scheduler.timer_q == '0 || restart) begin
      hurried_q <= powered_q;
      {powered_q, owed_q} <= '1;
    end

    if (rst) begin
      {first_refreshes_q, powered_q, owed_q, hurried_q, idle_q, bursts_ahead_q} <= '0;
    end
  end

  always_ff @(posedge clk_i) if (!rst) begin
    if (pins.kind != SDRAM_NOP) waits_for_power: assert (powered_q);
    if (pins.kind == SDRAM_MODE)
      refreshes_before_the_mode: assert (first_refreshes_q[1] || hurried_q);
    never_idles_while_a_refresh_is_due: assert (idle_q != '1);
    refresh_waits_for_at_most_two_bursts: assert (bursts_ahead_q != '1);
  end

  assign reached_o = rst ? '0 : {
    pins.kind == SDRAM_WRITE && scheduler.rules.read_q != '1,
    pins.kind == SDRAM_PRECHARGE && !pins.address[10],
    refreshes && scheduler.rules.has_mode_q
  };
endmodule

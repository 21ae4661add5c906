// For any bursts, the scheduler's commands, which reach the pins after a fixed delay, keep the data
// sheets' rules. An age counts the cycles since an event, up to its largest value. A launch restarts
// the scheduler only when it is idle.
//
// The solver cannot count to 12,000, so here the scheduler's timer is cut loose and may run out at any
// time. refresh_timer_proof shows when it really does.
module sdram_proof
  import heddle_config_pkg::*;
  import heddle_sdram_pkg::*;
(
    input  logic        clk_i,
    input  logic        restart_i,
    input  burst_t      burst_i,
    output logic [13:0] broken_o,
    output logic [2:0]  reached_o
);
  typedef logic [2:0] age_t;

  function automatic int unsigned cycles(int unsigned nanoseconds);
    return (nanoseconds * CLOCK_MHZ + 999) / 1000;
  endfunction

  function automatic age_t aged(age_t age, logic happens);
    return happens ? 3'd1 : age == '1 ? age : age + 1'b1;
  endfunction

  function automatic logic within_ns(age_t age, int unsigned nanoseconds);
    return 32'(age) < cycles(nanoseconds);
  endfunction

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
      .restart_i(restart),
      .ready_o(ready),
      .burst_i,
      .takes_o(takes),
      .command_o(pins),
      .beat_o(announced)
  );

  logic activates, precharges, refreshes, reads, writes, sets_mode;
  logic [3:0] chosen, closes, open_q, unrested;
  age_t [3:0] activated_q, closed_q, written_q, read_q;
  age_t refreshed_q, mode_set_q;
  logic [3:0] recent_reads_q;
  logic [1:0] first_refreshes_q;
  logic has_mode_q, powered_q, owed_q;
  logic hurried_q;  // A whole refresh period has passed during the first refreshes
  logic [3:0] dawdled_q;
  logic [1:0] bursts_ahead_q;

  assign activates = pins.kind == SDRAM_ACTIVATE;
  assign precharges = pins.kind == SDRAM_PRECHARGE;
  assign refreshes = pins.kind == SDRAM_REFRESH;
  assign reads = pins.kind == SDRAM_READ;
  assign writes = pins.kind == SDRAM_WRITE;
  assign sets_mode = pins.kind == SDRAM_MODE;
  assign chosen = 4'b1 << pins.bank;
  assign closes = !precharges ? '0 : open_q & (pins.address[10] ? '1 : chosen);

  always_ff @(posedge clk_i) begin
    if (rst) reset_q <= reset_q + 1'b1;
    if (rst || restart || !ready || !takes || announced.valid) quiet_q <= '0;
    else if (32'(quiet_q) != RESTART_GAP) quiet_q <= quiet_q + 1'b1;

    for (int b = 0; b < 4; b++) begin
      activated_q[b] <= aged(activated_q[b], activates && chosen[b]);
      closed_q[b] <= aged(closed_q[b], closes[b]);
      written_q[b] <= aged(written_q[b], writes && chosen[b]);
      read_q[b] <= aged(read_q[b], reads && chosen[b]);
    end
    open_q <= open_q & ~closes | (activates ? chosen : '0);
    refreshed_q <= aged(refreshed_q, refreshes);
    mode_set_q <= aged(mode_set_q, sets_mode);
    recent_reads_q <= {recent_reads_q[2:0], reads};
    has_mode_q <= has_mode_q || sets_mode;
    if (refreshes && !first_refreshes_q[1]) first_refreshes_q <= first_refreshes_q + 1'b1;

    // A refresh is owed for each period. It comes after at most two bursts have ended, and meanwhile
    // no 15 cycles pass without a word.
    dawdled_q <= owed_q && !refreshes && !(reads || writes) ? dawdled_q + 1'b1 : '0;
    bursts_ahead_q <= owed_q && !refreshes ? bursts_ahead_q + 2'(announced.valid && announced.last) : '0;
    if (refreshes) owed_q <= 1'b0;
    if (scheduler.timer_q == '0 || restart) begin
      hurried_q <= powered_q;
      {powered_q, owed_q} <= '1;
    end

    if (rst) begin
      {activated_q, closed_q, written_q, read_q, refreshed_q, mode_set_q, open_q} <= '1;
      {recent_reads_q, first_refreshes_q, has_mode_q, powered_q, owed_q} <= '0;
      {hurried_q, dawdled_q, bursts_ahead_q} <= '0;
    end
  end

  // The second half of a write's data comes a cycle after the command.
  logic [3:0] t_ras, t_wr, t_rrd, cuts_read;
  for (genvar b = 0; b < 4; b++) begin : g_bank
    assign t_ras[b] = closes[b] && within_ns(activated_q[b], 44);
    assign t_wr[b] = closes[b] && within_ns(written_q[b] - 1'b1, 20);
    assign t_rrd[b] = activates && within_ns(activated_q[b], 15);
    assign cuts_read[b] = closes[b] && read_q[b] < 2;
    assign unrested[b] = within_ns(closed_q[b], 21);
  end

  logic acts, accesses, needs_idle;
  assign acts = pins.kind != SDRAM_NOP;
  assign accesses = reads || writes;
  assign needs_idle = refreshes || sets_mode;

  assign broken_o = rst ? '0 : {
    accesses && within_ns(activated_q[pins.bank], 21),  // tRCD
    (activates && unrested[pins.bank]) || (needs_idle && unrested != '0),  // tRP
    t_ras != '0,
    activates && within_ns(activated_q[pins.bank], 70),  // tRC
    acts && within_ns(refreshed_q, 70),  // tRFC
    t_wr != '0,
    t_rrd != '0,
    acts && (mode_set_q < 2 || within_ns(mode_set_q, 14)),  // tMRD
    cuts_read != '0,
    (accesses && !open_q[pins.bank]) || (activates && open_q[pins.bank]) ||
        (needs_idle && open_q != '0),
    (acts && !powered_q) || (sets_mode && !first_refreshes_q[1] && !hurried_q) ||
        ((activates || accesses) && !has_mode_q),
    writes && recent_reads_q != '0,  // The chip drives the data two and three cycles after a read
    dawdled_q == '1,
    bursts_ahead_q == '1
  };
  assign reached_o = rst ? '0 : {
    writes && read_q != '1, closes != '0 && !pins.address[10], refreshes && has_mode_q
  };
endmodule

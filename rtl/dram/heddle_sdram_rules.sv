// The data sheets' rules for the commands that an SDRAM gets, as assertions. It drives nothing.
// It has its own copy of the times, so that a mistake in the scheduler's copy shows.
`ifdef HEDDLE_ASSERTIONS
module heddle_sdram_rules
  import heddle_config_pkg::*;
  import heddle_sdram_pkg::*;
(
    input logic           clk_i,
    input logic           rst_i,
    // verilator lint_off UNUSEDSIGNAL
    input sdram_command_t command_i
    // verilator lint_on UNUSEDSIGNAL
);
  // Cycles since an event. It stops at its largest value, which is beyond the longest rule.
  typedef logic [$clog2(70*SDRAM_MHZ/1000+2)-1:0] age_t;

  function automatic age_t aged(age_t age, logic happens);
    return happens ? age_t'(1) : age == '1 ? age : age + 1'b1;
  endfunction

  function automatic logic older(age_t age, int unsigned nanoseconds);
    return 32'(age) * 1000 >= nanoseconds * SDRAM_MHZ;
  endfunction

  logic activates, refreshes, reads, writes, sets_mode, has_mode_q;
  logic [3:0] chosen, closes, open_q;
  logic [CAS_LATENCY+1:0] recent_reads_q;
  age_t [3:0] activated_q, closed_q, written_q, read_q;
  age_t refreshed_q, mode_set_q;

  assign activates = command_i.kind == SDRAM_ACTIVATE;
  assign refreshes = command_i.kind == SDRAM_REFRESH;
  assign reads = command_i.kind == SDRAM_READ;
  assign writes = command_i.kind == SDRAM_WRITE;
  assign sets_mode = command_i.kind == SDRAM_MODE;
  assign chosen = 4'b1 << command_i.bank;
  assign closes =
      command_i.kind != SDRAM_PRECHARGE ? '0 : open_q & (command_i.address[10] ? '1 : chosen);

  always_ff @(posedge clk_i) begin
    for (int b = 0; b < 4; b++) begin
      activated_q[b] <= aged(activated_q[b], activates && chosen[b]);
      closed_q[b] <= aged(closed_q[b], closes[b]);
      written_q[b] <= aged(written_q[b], writes && chosen[b]);
      read_q[b] <= aged(read_q[b], reads && chosen[b]);
    end
    open_q <= open_q & ~closes | (activates ? chosen : '0);
    refreshed_q <= aged(refreshed_q, refreshes);
    mode_set_q <= aged(mode_set_q, sets_mode);
    recent_reads_q <= {recent_reads_q[CAS_LATENCY:0], reads};
    has_mode_q <= has_mode_q || sets_mode;
    if (rst_i) begin
      {activated_q, closed_q, written_q, read_q, refreshed_q, mode_set_q, open_q} <= '1;
      {recent_reads_q, has_mode_q} <= '0;
    end
  end

  // The banks whose event is more recent than the time allows.
  function automatic logic [3:0] recent(age_t [3:0] ages, int unsigned nanoseconds);
    for (int b = 0; b < 4; b++) recent[b] = !older(ages[b], nanoseconds);
  endfunction

  // The second half of a word moves a cycle after its command.
  age_t [3:0] write_ended;
  logic [3:0] still_reading;

  for (genvar b = 0; b < 4; b++) begin : g_bank
    assign write_ended[b] = written_q[b] - 1'b1;
    assign still_reading[b] = read_q[b] < 2;
  end

  always_ff @(posedge clk_i) if (!rst_i && command_i.kind != SDRAM_NOP) begin
    keeps_trfc: assert (older(refreshed_q, 70));
    keeps_tmrd: assert (mode_set_q >= 2 && older(mode_set_q, 14));
    if (reads || writes) begin
      accesses_an_open_bank: assert (open_q[command_i.bank] && has_mode_q);
      keeps_trcd: assert (older(activated_q[command_i.bank], 21));
    end
    // The chip drives the data for two cycles from CAS_LATENCY after a read.
    if (writes) write_waits_for_read_data: assert (recent_reads_q == '0);
    if (activates) begin
      activates_a_closed_bank: assert (!open_q[command_i.bank] && has_mode_q);
      keeps_trp: assert (older(closed_q[command_i.bank], 21));
      keeps_trc: assert (older(activated_q[command_i.bank], 70));
      keeps_trrd: assert (recent(activated_q, 15) == '0);
    end
    if (closes != '0) begin
      keeps_tras: assert ((closes & recent(activated_q, 44)) == '0);
      keeps_twr: assert ((closes & recent(write_ended, 20)) == '0);
      lets_a_read_finish: assert ((closes & still_reading) == '0);
    end
    if (refreshes || sets_mode)
      all_banks_are_idle: assert (open_q == '0 && recent(closed_q, 21) == '0);
  end
endmodule
`endif

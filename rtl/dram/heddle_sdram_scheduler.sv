// Decides the SDRAM's commands. Rows stay open until another is needed. It takes a burst whenever
// takes_o is high, and runs bursts in their order. heddle_sdram_rules.sv asserts the chip's timing.
//
// A 32-bit word is two transfers on the pins, so reads and writes need a command only in the even
// cycles. The odd cycles open and close rows, which lets the next burst's row be opened while the
// current burst still runs. restart_i resets that alternation, so it should come only while no
// burst is under way.
module heddle_sdram_scheduler
  import heddle_config_pkg::*;
  import heddle_sdram_pkg::*;
(
    input  logic           clk_i,
    input  logic           rst_i,
    input  logic           warm_i,     // The chip has had its power and its clock for long enough
    input  logic           restart_i,  // Refreshes now, so that what follows is repeatable
    output logic           ready_o,
    input  burst_t         burst_i,
    output logic           takes_o,    // Takes burst_i in this cycle, if it is valid
    output sdram_command_t command_o,
    output beat_t          beat_o
);
  function automatic int unsigned cycles(int unsigned nanoseconds);
    return (nanoseconds * SDRAM_MHZ + 999) / 1000;
  endfunction

  // The slowest figures of the chips that the ULX3S has been built with. tRCD (21 ns), tRRD (15)
  // and tMRD (14) are met by the alternation of the cycles, and up to 100 MHz so is tWR (20).
  localparam bit SLOW_RECOVERY = cycles(20) > 2;
  localparam int unsigned T_RP = cycles(21);
  localparam int unsigned T_RFC = cycles(70);
  // A row stays open long enough for tRAS (44 ns), and with its closing for tRC (70).
  localparam int unsigned T_RAS = cycles(44) > cycles(70) - T_RP ? cycles(44) : cycles(70) - T_RP;
  // A fast SDRAM may have fallen back to the core's clock.
  localparam int unsigned REFRESH_PERIOD = 7812 * CLOCK_MHZ / 1000 - 1;
  localparam int unsigned POWER_UP = cycles(200_000);
  localparam logic [3:0] POWER_UP_REFRESHES = 8;
  localparam row_t MODE = row_t'({3'(CAS_LATENCY), 4'b0_001});  // Sequential bursts of 2
  localparam row_t ALL_BANKS = row_t'('h400);

  if (SDRAM_MHZ > (CAS_LATENCY == 2 ? 100 : 133)) begin : g_bad_clock
    $error("the SDRAM allows 100 MHz with a CAS latency of 2, and 133 with 3");
  end

  // An address is {row, bank, column}, so that a stream finds its next row in another bank. The
  // row's low bits are added to the bank, or a stride of 4 KiB would never leave one.
  function automatic burst_t skewed(burst_t burst);
    burst.address[11:10] += 2'(burst.address >> 12) + 2'(burst.address >> 14);
    return burst;
  endfunction

  // verilator lint_off UNUSEDSIGNAL
  burst_t next_q, current_q;
  // verilator lint_on UNUSEDSIGNAL
  logic [1:0] next_bank, current_bank;
  row_t next_row;

  assign next_bank = next_q.address[11:10];
  assign next_row = row_t'(next_q.address >> 12);
  assign current_bank = current_q.address[11:10];
  assign takes_o = !next_q.valid;

  logic odd_q, powered_q;
  logic [3:0] open_q, refreshes_due_q;
  row_t open_row_q[4];
  logic [$clog2(POWER_UP+1)-1:0] timer_q;
  typedef logic [$clog2(T_RFC+1)-1:0] wait_t;
  wait_t row_wait_q, open_wait_q;  // Until any row command; until a precharge
  logic [1:0] recent_reads_q;
  beat_index_t index_q;

  // What the even cycle found out for the odd one.
  logic looked_q, row_hit_q, bank_open_q, streaming_q, bank_busy_q;

  // The last even cycle wrote to this bank, which may not be closed yet.
  logic recovering_q;
  logic [1:0] written_bank_q;

  // A write waits until the read data has left the bus.
  logic moves_word;
  assign moves_word = !odd_q && current_q.valid && !(current_q.write && recent_reads_q != '0);

  always_ff @(posedge clk_i) begin
    odd_q <= !odd_q && !restart_i;
    if (row_wait_q != '0) row_wait_q <= row_wait_q - 1'b1;
    if (open_wait_q != '0) open_wait_q <= open_wait_q - 1'b1;
    if (takes_o) next_q <= skewed(burst_i);

    command_o.kind <= SDRAM_NOP;
    beat_o <= '{
        valid: moves_word,
        write: current_q.write,
        tag: current_q.tag,
        index: index_q,
        last: index_q == current_q.last
    };

    if (!odd_q) begin
      looked_q <= next_q.valid;
      bank_open_q <= open_q[next_bank];
      row_hit_q <= open_q[next_bank] && open_row_q[next_bank] == next_row;
      streaming_q <= current_q.valid || recovering_q;
      bank_busy_q <= (current_q.valid && current_bank == next_bank) ||
          (recovering_q && written_bank_q == next_bank);
      recovering_q <= SLOW_RECOVERY && moves_word && current_q.write;
      written_bank_q <= current_bank;
      recent_reads_q <= {recent_reads_q[0], moves_word && !current_q.write};

      command_o.bank <= current_bank;
      command_o.address <= row_t'({current_q.address[9:2] | 8'(index_q), 1'b0});
      if (moves_word) begin
        command_o.kind <= current_q.write ? SDRAM_WRITE : SDRAM_READ;
        index_q <= index_q + 1'b1;
        if (index_q == current_q.last) current_q.valid <= 1'b0;
      end
    end else if (refreshes_due_q != '0) begin
      command_o.address <= ALL_BANKS;
      if (!streaming_q && row_wait_q == '0 && open_wait_q == '0) begin
        if (open_q != '0) begin
          command_o.kind <= SDRAM_PRECHARGE;
          open_q <= '0;
          row_wait_q <= wait_t'(T_RP - 1);
        end else begin
          command_o.kind <= SDRAM_REFRESH;
          refreshes_due_q <= refreshes_due_q - 1'b1;
          row_wait_q <= wait_t'(T_RFC - 1);
        end
      end
    end else if (!ready_o) begin
      if (powered_q && row_wait_q == '0) begin
        command_o <= '{kind: SDRAM_MODE, bank: '0, address: MODE};
        ready_o   <= 1'b1;
      end
    end else if (looked_q) begin
      command_o.bank <= next_bank;
      command_o.address <= bank_open_q ? '0 : next_row;
      if (row_hit_q) begin
        if (!current_q.valid) begin
          current_q <= next_q;
          index_q <= '0;
          next_q.valid <= 1'b0;
        end
      end else if (row_wait_q == '0) begin
        if (!bank_open_q) begin
          command_o.kind <= SDRAM_ACTIVATE;
          open_q[next_bank] <= 1'b1;
          open_row_q[next_bank] <= next_row;
          open_wait_q <= wait_t'(T_RAS - 1);
        end else if (!bank_busy_q && open_wait_q == '0) begin
          command_o.kind <= SDRAM_PRECHARGE;
          open_q[next_bank] <= 1'b0;
          row_wait_q <= wait_t'(T_RP - 1);
        end
      end
    end

    timer_q <= timer_q - 1'b1;
    if (timer_q == '0 || restart_i) begin
      timer_q <= $bits(timer_q)'(REFRESH_PERIOD);
      refreshes_due_q <= powered_q ? 4'd1 : POWER_UP_REFRESHES;
      powered_q <= 1'b1;
    end

    if (rst_i) begin
      {odd_q, powered_q, ready_o, next_q.valid, current_q.valid} <= '0;
      {refreshes_due_q, row_wait_q, open_wait_q} <= '0;
      open_q <= '1;  // Unknown, so that power-up closes them all
      timer_q <= warm_i ? '0 : $bits(timer_q)'(POWER_UP);
      command_o.kind <= SDRAM_NOP;
    end
  end

`ifdef HEDDLE_ASSERTIONS
  heddle_sdram_rules rules (.clk_i, .rst_i, .command_i(command_o));
`endif
endmodule

// The memory system of a core with a cache: both caches, banked local memory and the memory port.
//
// Towards the pipeline every port has a fixed stage, and nothing waits: a miss puts the warp to
// sleep, and wake_o wakes it. Towards the memory everything may wait.
module heddle_cached_memory
  import heddle_config_pkg::*;
  import heddle_core_pkg::*;
  import heddle_memory_pkg::*;
  import heddle_port_pkg::*;
(
    input  logic          clk_i,
    input  logic          rst_i,
    input  logic          start_i,  // Empties the caches
    input  logic          flush_i,  // Writes the data cache back
    output logic          busy_o,
    input  address_t      code_base_i,
    input  windows_t      windows_i,
    input  map_write_t    map_write_i,

    // The instruction follows pc_i by two cycles; wanted_i and warp_i go with the instruction.
    input  pc_t           pc_i,
    output word_t         instruction_o,
    output logic          fetched_o,
    input  logic          wanted_i,
    input  warp_t         warp_i,

    // X1
    input  access_t       access_i,
    input  word_t         b_i      [LANES],
    input  word_t         c_i      [LANES],
    // X2
    input  word_t         address_i[LANES],
    // OUTCOME_STAGE
    output outcome_t      outcome_o,
    // LOAD_STAGE
    output word_t         load_o   [LANES],
    output warp_set_t     wake_o,
    output traffic_t      traffic_o,

    // heddle_core.sv has the contract.
    output logic          request_valid_o,
    output line_request_t request_o,
    input  logic          request_ready_i,
    input  logic          response_valid_i,
    input  line_data_t    response_data_i,
    output logic          response_ready_o
);
  logic code_busy, code_request, code_taken, code_arrived, code_stored;
  logic data_busy, data_taken, fill, finished;
  line_t code_line;
  transfer_t transfer;
  set_way_t fill_set_way;
  line_data_t evicted;
  line_bytes_t evicted_bytes;

  assign busy_o = code_busy || data_busy;

  heddle_instruction_cache code (
      .clk_i,
      .rst_i,
      .start_i,
      .busy_o(code_busy),
      .code_base_i,
      .pc_i,
      .instruction_o,
      .hit_o(fetched_o),
      .wanted_i,
      .warp_i,
      .request_o(code_request),
      .request_line_o(code_line),
      .accepted_i(code_taken),
      .arrived_i(code_arrived),
      .data_i(response_data_i),
      .stored_o(code_stored)
  );

  logic spare, lookup, lookup_reads, lookup_writes, hit, miss, whole_line, claims;
  warp_t lookup_warp;
  line_t lookup_line;
  set_way_t set_way;
  row_t bank_row[LANES];
  logic [3:0] bank_write[LANES];
  mask_t bank_add;
  word_t bank_store[LANES], bank_load[LANES];

  heddle_load_store load_store (
      .clk_i,
      .windows_i,
      .map_write_i,
      .access_i,
      .b_i,
      .c_i,
      .address_i,
      .spare_o(spare),
      .lookup_o(lookup),
      .lookup_reads_o(lookup_reads),
      .lookup_writes_o(lookup_writes),
      .lookup_warp_o(lookup_warp),
      .lookup_line_o(lookup_line),
      .hit_i(hit),
      .set_way_i(set_way),
      .miss_i(miss),
      .whole_line_o(whole_line),
      .outcome_o,
      .bank_row_o(bank_row),
      .bank_write_o(bank_write),
      .bank_add_o(bank_add),
      .bank_store_o(bank_store),
      .bank_load_i(bank_load),
      .load_o
  );

  heddle_data_cache data (
      .clk_i,
      .rst_i,
      .start_i,
      .flush_i,
      .busy_o(data_busy),
      .spare_i(spare),
      .valid_i(lookup),
      .reads_i(lookup_reads),
      .writes_i(lookup_writes),
      .warp_i(lookup_warp),
      .line_i(lookup_line),
      .hit_o(hit),
      .set_way_o(set_way),
      .whole_line_i(whole_line),
      .claims_o(claims),
      .miss_o(miss),
      .wake_o,
      .fill_i(fill),
      .transfer_o(transfer),
      .accepted_i(data_taken),
      .finished_i(finished)
  );

  heddle_banks banks (
      .clk_i,
      .row_i(bank_row),
      .write_i(bank_write),
      .claims_i(claims),
      .add_i(bank_add),
      .store_i(bank_store),
      .load_o(bank_load),
      .fill_i(fill),
      .fill_set_way_i(fill_set_way),
      .fill_data_i(response_data_i),
      .evict_set_way_i(transfer.set_way),
      .evicted_o(evicted),
      .evicted_bytes_o(evicted_bytes)
  );

  heddle_memory_port port (
      .clk_i,
      .rst_i,
      .code_valid_i(code_request),
      .code_line_i(code_line),
      .code_taken_o(code_taken),
      .data_i(transfer),
      .evicted_i(evicted),
      .evicted_bytes_i(evicted_bytes),
      .data_taken_o(data_taken),
      .code_arrived_o(code_arrived),
      .code_stored_i(code_stored),
      .fill_o(fill),
      .fill_set_way_o(fill_set_way),
      .finished_o(finished),
      .traffic_o,
      .request_valid_o,
      .request_o,
      .request_ready_i,
      .response_valid_i,
      .response_ready_o
  );

`ifdef HEDDLE_ASSERTIONS
  always_ff @(posedge clk_i) if (!rst_i) begin
    if (request_valid_o) port_is_idle_when_the_caches_are: assert (busy_o);
  end
`endif
endmodule

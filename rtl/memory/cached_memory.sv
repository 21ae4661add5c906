// The memory system for SDRAM: both caches, banked local memory, and their turns at the SDRAM.
module cached_memory
  import config_pkg::*;
  import core_pkg::*;
  import memory_pkg::*;
(
    input  logic           clk_i,
    input  logic           rst_i,
    output logic           ready_o,  // The SDRAM has powered up
    input  logic           start_i,  // Empties the caches
    input  logic           resume_i,
    input  logic           flush_i,  // Writes the data cache back
    output logic           busy_o,
    input  address_t       code_base_i,
    input  windows_t       windows_i,
    input  map_write_t     map_write_i,

    // The instruction follows pc_i by two cycles; wanted_i and warp_i go with the instruction.
    input  pc_t            pc_i,
    output word_t          instruction_o,
    output logic           fetched_o,
    input  logic           wanted_i,
    input  warp_t          warp_i,

    // X1
    input  access_t        access_i,
    input  word_t          b_i      [LANES],
    input  word_t          c_i      [LANES],
    // X2
    input  word_t          address_i[LANES],
    // OUTCOME_STAGE
    output outcome_t       outcome_o,
    // LOAD_STAGE
    output word_t          load_o   [LANES],
    output warp_set_t      wake_o,
    output traffic_t       traffic_o,

    // Only between launches
    input  bus_request_t   host_i,
    output bus_reply_t     host_o,

    output sdram_command_t sdram_command_o,
    output logic [15:0]    sdram_data_o,
    output logic           sdram_drive_o,
    input  logic [15:0]    sdram_data_i
);
  burst_t code_burst, data_burst, host_burst, burst;
  beat_t announced, delivered;
  word_t read_data, evicted;
  logic takes, code_busy, data_busy, host_waits_q;

  assign busy_o = code_busy || data_busy;

  instruction_cache code (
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
      .burst_o(code_burst),
      .accepted_i(takes),
      .delivered_i(delivered),
      .data_i(read_data)
  );

  logic spare, lookup, lookup_store, hit, miss, whole_line;
  warp_t lookup_warp;
  line_t lookup_line;
  place_t place;
  row_t bank_row[LANES];
  logic [3:0] bank_write[LANES];
  mask_t bank_add;
  word_t bank_store[LANES], bank_load[LANES];

  load_store load_store (
      .clk_i,
      .windows_i,
      .map_write_i,
      .access_i,
      .b_i,
      .c_i,
      .address_i,
      .spare_o(spare),
      .lookup_o(lookup),
      .lookup_store_o(lookup_store),
      .lookup_warp_o(lookup_warp),
      .lookup_line_o(lookup_line),
      .hit_i(hit),
      .place_i(place),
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

  data_cache data (
      .clk_i,
      .rst_i,
      .start_i,
      .flush_i,
      .busy_o(data_busy),
      .spare_i(spare),
      .valid_i(lookup),
      .store_i(lookup_store),
      .warp_i(lookup_warp),
      .line_i(lookup_line),
      .hit_o(hit),
      .place_o(place),
      .whole_line_i(whole_line),
      .miss_o(miss),
      .wake_o,
      .burst_o(data_burst),
      .accepted_i(takes && !code_burst.valid && data_burst.valid),
      .finished_i(delivered.valid && delivered.last && delivered.client == CLIENT_DATA_FINAL)
  );

  banks banks (
      .clk_i,
      .row_i(bank_row),
      .write_i(bank_write),
      .add_i(bank_add),
      .store_i(bank_store),
      .load_o(bank_load),
      .announced_i(announced),
      .delivered_i(delivered),
      .fill_i(read_data),
      .evicted_o(evicted)
  );

  logic moves_data;

  assign moves_data = delivered.valid && delivered.client inside {CLIENT_DATA, CLIENT_DATA_FINAL};
  assign traffic_o = '{read: moves_data && !delivered.write, written: moves_data && delivered.write};

  // ---- Code first, as every warp may be waiting for it ----

  assign host_burst = '{
          valid: host_i.valid && !host_waits_q,
          write: host_i.write,
          client: CLIENT_HOST,
          address: host_i.address,
          default: '0
      };
  assign burst = code_burst.valid ? code_burst : data_burst.valid ? data_burst : host_burst;
  assign host_o = '{done: delivered.valid && delivered.client == CLIENT_HOST, data: read_data};

  always_ff @(posedge clk_i)
    if (rst_i || host_o.done) host_waits_q <= 1'b0;
    else if (takes && host_burst.valid) host_waits_q <= 1'b1;

  sdram sdram (
      .clk_i,
      .rst_i,
      .restart_i(start_i || resume_i),
      .ready_o,
      .burst_i(burst),
      .takes_o(takes),
      .announced_o(announced),
      .write_data_i(host_waits_q ? host_i.data : evicted),
      .delivered_o(delivered),
      .read_data_o(read_data),
      .command_o(sdram_command_o),
      .data_o(sdram_data_o),
      .drive_o(sdram_drive_o),
      .data_i(sdram_data_i)
  );
endmodule

// Heddle: the whole GPU, from the link's bytes to the memory's pins. A configuration uses either
// the SDRAM or the RAM on the chip, and leaves the other's ports idle.
module heddle
  import config_pkg::*;
  import core_pkg::*;
  import memory_pkg::*;
(
    input  logic                        clk_i,
    input  logic                        rst_i,       // Synchronous, for at least 8 cycles
    input  warp_set_t                   held_i,      // 0, unless a simulator shuffles the warps

    input  logic                        rx_valid_i,
    input  logic [7:0]                  rx_data_i,
    output logic                        rx_ready_o,  // A sender may ignore it, and lose the frame
    output logic                        tx_valid_o,
    output logic [7:0]                  tx_data_o,
    input  logic                        tx_ready_i,
    output logic                        busy_o,
    output logic                        faulted_o,

    // verilator lint_off UNUSEDSIGNAL
    // Each of the SDRAM's pins needs one register outside, and a NOP during reset.
    output sdram_command_t              sdram_command_o,
    output logic [15:0]                 sdram_data_o,
    output logic                        sdram_drive_o,
    input  logic [15:0]                 sdram_data_i,

    output logic [1:0][MEMORY_BITS-4:0] ram_address_o,
    output logic [1:0]                  ram_write_o,
    output logic [3:0]                  ram_bytes_o,
    output word_t                       ram_data_o,
    input  word_t [1:0]                 ram_data_i
    // verilator lint_on UNUSEDSIGNAL
);
  // ---- The host's side ----

  bus_request_t bus, memory_request;
  bus_reply_t control_reply, memory_reply;
  logic [15:0] control_address;
  logic for_control, attention, memory_ready, refused_q;

  link link (
      .clk_i,
      .rst_i,
      .enable_i(memory_ready),
      .attention_i(attention),
      .rx_valid_i,
      .rx_data_i,
      .rx_ready_o,
      .tx_valid_o,
      .tx_data_o,
      .tx_ready_i,
      .bus_o(bus),
      .control_o(for_control),
      .control_address_o(control_address),
      .bus_i('{
          done: control_reply.done || memory_reply.done || (bus.valid && !for_control && refused_q),
          data: for_control ? control_reply.data : memory_reply.data
      })
  );

  // During a launch the memory is the kernel's. The host's requests are answered, but do nothing.
  always_ff @(posedge clk_i) if (!bus.valid) refused_q <= busy_o;

  always_comb begin
    memory_request = bus;
    memory_request.valid = bus.valid && !for_control && !refused_q;
  end

  // verilator lint_off UNUSEDSIGNAL
  launch_t launch;
  logic start, resume, flush, wanted;
  warp_t fetch_warp;
  // verilator lint_on UNUSEDSIGNAL
  logic run, hold, memory_busy, printf_full;
  map_write_t map_write;
  setup_t setup;
  id_write_t ids;
  bank_write_t bank;
  bank_index_t bank_index;
  word_t bank_word;
  warp_set_t released, refilled;
  warp_t picked;
  slot_t picked_slot;
  report_t report;
  trip_t trip;
  traffic_t traffic;
  fault_kind_t interrupt;

  control control (
      .clk_i,
      .rst_i,
      .valid_i(bus.valid && for_control),
      .write_i(bus.write),
      .address_i(control_address),
      .data_i(bus.data),
      .reply_o(control_reply),
      .attention_o(attention),
      .busy_o,
      .faulted_o,
      .launch_o(launch),
      .map_write_o(map_write),
      .start_o(start),
      .run_o(run),
      .hold_o(hold),
      .resume_o(resume),
      .flush_o(flush),
      .memory_busy_i(memory_busy),
      .setup_o(setup),
      .ids_o(ids),
      .bank_o(bank),
      .bank_index_o(bank_index),
      .bank_word_i(bank_word),
      .wake_o(released),
      .picked_i(picked),
      .picked_slot_o(picked_slot),
      .report_i(report),
      .trip_i(trip),
      .traffic_i(traffic),
      .printf_full_o(printf_full),
      .interrupt_o(interrupt)
  );

  // ---- The core ----

  pc_t pc;
  word_t instruction, b[LANES], c[LANES], address[LANES], load[LANES];
  logic fetched;
  access_t access;
  outcome_t outcome;

  pipeline pipeline (
      .clk_i,
      .busy_i(busy_o),
      .run_i(run),
      .hold_i(hold),
      .held_i,
      .entry_i(launch.entry),
      .setup_i(setup),
      .ids_i(ids),
      .bank_i(bank),
      .bank_index_i(bank_index),
      .bank_word_o(bank_word),
      .wake_i(released | refilled),
      .picked_o(picked),
      .picked_slot_i(picked_slot),
      .report_o(report),
      .trip_o(trip),
      .printf_full_i(printf_full),
      .interrupt_i(interrupt),
      .pc_o(pc),
      .instruction_i(instruction),
      .fetched_i(fetched),
      .wanted_o(wanted),
      .fetch_warp_o(fetch_warp),
      .access_o(access),
      .b_o(b),
      .c_o(c),
      .address_o(address),
      .outcome_i(outcome),
      .load_i(load)
  );

  if (CACHE_BYTES != 0) begin : g_cached
    cached_memory memory (
        .clk_i,
        .rst_i,
        .ready_o(memory_ready),
        .start_i(start),
        .resume_i(resume),
        .flush_i(flush),
        .busy_o(memory_busy),
        .code_base_i(launch.code_base),
        .windows_i(launch.windows),
        .map_write_i(map_write),
        .pc_i(pc),
        .instruction_o(instruction),
        .fetched_o(fetched),
        .wanted_i(wanted),
        .warp_i(fetch_warp),
        .access_i(access),
        .b_i(b),
        .c_i(c),
        .address_i(address),
        .outcome_o(outcome),
        .load_o(load),
        .wake_o(refilled),
        .traffic_o(traffic),
        .host_i(memory_request),
        .host_o(memory_reply),
        .sdram_command_o,
        .sdram_data_o,
        .sdram_drive_o,
        .sdram_data_i
    );
    assign {ram_address_o, ram_write_o, ram_bytes_o, ram_data_o} = '0;
  end else begin : g_onchip
    onchip_memory memory (
        .clk_i,
        .code_base_i(launch.code_base),
        .windows_i(launch.windows),
        .map_write_i(map_write),
        .pc_i(pc),
        .instruction_o(instruction),
        .fetched_o(fetched),
        .access_i(access),
        .b_i(b),
        .c_i(c),
        .address_i(address),
        .outcome_o(outcome),
        .load_o(load),
        .host_i(memory_request),
        .host_o(memory_reply),
        .ram_address_o,
        .ram_write_o,
        .ram_bytes_o,
        .ram_data_o,
        .ram_data_i
    );
    assign {memory_ready, memory_busy, refilled, traffic} = {2'b10, warp_set_t'(0), 2'b0};
    assign {sdram_command_o, sdram_data_o, sdram_drive_o} = {SDRAM_NOP, 32'b0};
  end
endmodule

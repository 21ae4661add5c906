// Watches the GPU from outside and tells the harness what it does. It drives nothing.
module monitor
  import heddle_config_pkg::*;
  import heddle_pkg::*;
  import heddle_core_pkg::*;
(
    input logic clk_i,
    input logic rst_i,
    input logic detailed_i  // Also report every cycle and every result
);
  typedef int unsigned u32_t;

  import "DPI-C" function void hd_trace_control(u32_t address, u32_t data);
  import "DPI-C" function void hd_trace_group(u32_t slot);
  import "DPI-C" function void hd_trace_cycle(
      u32_t counter, u32_t flags, u32_t warp, u32_t pc_bytes, u32_t lane_mask, u32_t served_mask,
      u32_t age
  );
  import "DPI-C" function void hd_trace_stages(
      u32_t select_cycles, u32_t fetch_cycles, u32_t decode_cycles, u32_t commit, u32_t write
  );
  import "DPI-C" function void hd_trace_commit(u32_t warp, u32_t pc_bytes, u32_t lane_mask);
  import "DPI-C" function void hd_trace_result(u32_t warp, u32_t number, u32_t lane, u32_t value);
  import "DPI-C" function void hd_trace_end(u32_t fault);

  // The warp whose result is being written, and the register as the instruction named it.
  warp_t result_warp;
  u32_t result_register;
  word_t results[LANES];
  logic was_busy_q;

  heddle_delay #(.WIDTH(WARP_BITS), .CYCLES(WRITE_STAGE - 1)) delay_warp (
      .clk_i, .d_i(gpu.core.pipeline.x1.warp), .q_o(result_warp)
  );
  assign result_register = 32'(gpu.core.pipeline.execute.write_register[4:0]) +
      (gpu.core.pipeline.execute.write_register[5+:WARP_BITS] != result_warp ? 32 : 0);

  for (genvar l = 0; l < LANES; l++) begin : g_lane
    assign results[l] = gpu.core.pipeline.execute.g_lane[l].lane.write_data;
  end

  // The micro-op that the counters are looking at.
  warp_t warp;
  pc_t pc;
  mask_t lanes, served;
  logic arrives;

  heddle_delay #(.WIDTH(WARP_BITS), .CYCLES(CONTROL_REGISTERS)) delay_committed_warp (
      .clk_i, .d_i(gpu.core.pipeline.commit.uop.warp), .q_o(warp)
  );
  heddle_delay #(.WIDTH(PC_BITS), .CYCLES(CONTROL_REGISTERS)) delay_pc (
      .clk_i, .d_i(gpu.core.pipeline.commit.uop.pc), .q_o(pc)
  );
  heddle_delay #(.WIDTH(LANES), .CYCLES(CONTROL_REGISTERS)) delay_lanes (
      .clk_i, .d_i(gpu.core.pipeline.commit.uop.mask), .q_o(lanes)
  );
  heddle_delay #(.WIDTH(1), .CYCLES(CONTROL_REGISTERS)) delay_arrives (
      .clk_i, .d_i(gpu.core.pipeline.commit.arrived), .q_o(arrives)
  );
  assign served = gpu.core.control.events.uop_status.completed;

  // A warp has one micro-op at a time, so its last pick is that of the micro-op at Commit.
  u32_t now_q, picked_at_q[WARPS];

  always_ff @(posedge clk_i)
    if (detailed_i) begin
      now_q <= now_q + 1;
      if (gpu.core.pipeline.picked) picked_at_q[gpu.core.pipeline.picked_warp] <= now_q;
    end

  initial
    hd_trace_stages(
        PICK_TO_FETCHED - FETCH_CYCLES - 1, FETCH_CYCLES, DECODE_REGISTERS, COMMIT_STAGE, WRITE_STAGE
    );

`ifdef HEDDLE_WAVES
  // The instruction at `pc` as text, for a wave's viewer to show as ASCII.
  import "DPI-C" function byte hd_trace_letter(u32_t pc_bytes, u32_t position);
  logic [0:31][7:0] letters;
  logic [255:0] assembly;
  logic [31:0] address;
  logic valid;

  assign valid = gpu.core.control.events.uop_status.valid;
  assign address = 32'(pc) << 2;
  assign assembly = letters;
  always_comb
    for (int n = 0; n < 32; n++) letters[n] = valid ? hd_trace_letter(address, n) : " ";
`endif

  // These are cheap, and let the harness say where each warp was when a launch goes wrong.
  always_ff @(posedge clk_i) begin
    was_busy_q <= gpu.core.busy_o && !rst_i;
    if (!rst_i) begin
      if (gpu.core.control.registers.writes)
        hd_trace_control(CONTROL_IDENTITY | gpu.core.bus_address_i, gpu.core.bus_data_i);
      if (gpu.core.control.taken) hd_trace_group(32'(gpu.core.control.offer_slot));
    end

    if (detailed_i && !rst_i) begin
      if (gpu.core.control.events.counting)
        hd_trace_cycle(
            32'(gpu.core.control.events.cause),
            32'({
              gpu.core.control.events.uop_status.hit,
              arrives,
              gpu.core.control.events.uop_status.valid
            }),
            32'(warp),
            32'(pc) << 2,
            32'(lanes),
            32'(served),
            now_q - picked_at_q[warp] - CONTROL_REGISTERS
        );
    end

    if (served != '0 && !rst_i) hd_trace_commit(32'(warp), 32'(pc) << 2, 32'(served));

    if (detailed_i && !rst_i)
      for (int l = 0; l < LANES; l++)
        if (gpu.core.pipeline.execute.write_mask[l])
          hd_trace_result(32'(result_warp), result_register, l, results[l]);

    if (was_busy_q && !gpu.core.busy_o) hd_trace_end(32'(gpu.core.control.first_fault.kind));
  end
endmodule

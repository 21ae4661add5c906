// Watches the GPU from outside and tells the harness what it does. It drives nothing.
module monitor
  import config_pkg::*;
  import heddle_pkg::*;
  import core_pkg::*;
(
    input logic clk_i,
    input logic rst_i,
    input logic detailed_i  // Also report every cycle and every result
);
  typedef int unsigned u32_t;

  import "DPI-C" function void hd_trace_control(u32_t address, u32_t data);
  import "DPI-C" function void hd_trace_group(u32_t slot);
  import "DPI-C" function void hd_trace_cycle(
      u32_t counter, u32_t flags, u32_t warp, u32_t pc_bytes, u32_t lane_mask, u32_t served_mask
  );
  import "DPI-C" function void hd_trace_commit(u32_t warp, u32_t pc_bytes, u32_t lane_mask);
  import "DPI-C" function void hd_trace_result(u32_t warp, u32_t number, u32_t lane, u32_t value);
  import "DPI-C" function void hd_trace_lost(u32_t pc_bytes, u32_t reason);
  import "DPI-C" function void hd_trace_end(u32_t fault);

  localparam u32_t LOST_TO_PATH = 0, LOST_TO_FETCH = 1, LOST_TO_MISS = 2, LOST_TO_RETRY = 3;

  // The warp whose result is being written, and the register as the instruction named it.
  warp_t result_warp;
  u32_t result_register;
  word_t results[LANES];
  logic was_busy_q;

  delay #(WARP_BITS, RESULT_STAGE + DEEP - 1) hold_warp (clk_i, gpu.pipeline.x1.warp, result_warp);
  assign result_register = 32'(gpu.pipeline.execute.write_register[4:0]) +
      (gpu.pipeline.execute.write_register[5+:WARP_BITS] != result_warp ? 32 : 0);

  for (genvar l = 0; l < LANES; l++) begin : g_lane
    assign results[l] = gpu.pipeline.execute.g_lane[l].lane.write_data;
  end

  // The trip that the counters are looking at.
  warp_t warp;
  pc_t pc;
  mask_t lanes, served;
  logic arrives;

  delay #(WARP_BITS, DEEP) hold_trip_warp (clk_i, gpu.pipeline.commit.ticket.warp, warp);
  delay #(PC_BITS, DEEP) hold_pc (clk_i, gpu.pipeline.commit.ticket.pc, pc);
  delay #(LANES, DEEP) hold_lanes (clk_i, gpu.pipeline.commit.ticket.mask, lanes);
  delay #(1, DEEP) hold_arrives (clk_i, gpu.pipeline.commit.arrived, arrives);
  assign served = gpu.control.events.trip.completed;

  // These are cheap, and let the harness say where each warp was when a launch goes wrong.
  always_ff @(posedge clk_i) begin
    was_busy_q <= gpu.busy_o && !rst_i;
    if (!rst_i) begin
      if (gpu.control.registers.writes)
        hd_trace_control(CONTROL_IDENTITY | 32'(gpu.control_address), gpu.bus.data);
      if (gpu.control.taken) hd_trace_group(32'(gpu.control.offer_slot));
    end

    if (detailed_i && !rst_i) begin
      if (gpu.pipeline.selected.valid && gpu.pipeline.fetched.mask == '0)
        hd_trace_lost(
            32'(gpu.pipeline.selected.pc) << 2, gpu.wanted ? LOST_TO_FETCH : LOST_TO_PATH
        );

      if (gpu.control.events.counting)
        hd_trace_cycle(
            32'(gpu.control.events.cause),
            32'({gpu.control.events.trip.hit, arrives, gpu.control.events.trip.valid}),
            32'(warp),
            32'(pc) << 2,
            32'(lanes),
            32'(served)
        );

      if (gpu.pipeline.completed == '0 && gpu.pipeline.commit.active_q)
        hd_trace_lost(
            32'(gpu.report.fault.pc) << 2, gpu.pipeline.outcome.sleep ? LOST_TO_MISS : LOST_TO_RETRY
        );
    end

    if (served != '0 && !rst_i) hd_trace_commit(32'(warp), 32'(pc) << 2, 32'(served));

    if (detailed_i && !rst_i)
      for (int l = 0; l < LANES; l++)
        if (gpu.pipeline.execute.write_mask[l])
          hd_trace_result(32'(result_warp), result_register, l, results[l]);

    if (was_busy_q && !gpu.busy_o) hd_trace_end(32'(gpu.control.first_fault.kind));
  end
endmodule

// The core behind its link: all of a device but the memory. A configuration with a cache uses the
// memory port and the host's port of one controller. One without uses the RAM's port.
//
// It adds no latency of its own. heddle_core.sv has the contracts of the memory port and the RAM
// port, and heddle_port_pkg.sv that of the host's port.
//
// With HEDDLE_ETHERNET defined it has a second link. heddle_ethernet.sv explains its parameters and
// ports.
module heddle_gpu
  import heddle_config_pkg::*;
  import heddle_pkg::*;
  import heddle_port_pkg::*;
`ifdef HEDDLE_ETHERNET
  import heddle_ethernet_pkg::*;
#(
    parameter int unsigned SLOTS = 8,
    parameter int unsigned CYCLES_PER_BYTE = 1,
    parameter bit BURST_PORT = 1'b0
)
`endif
(
    input  logic             clk_i,
    input  logic             rst_i,            // Synchronous, for at least 2 cycles
    input  logic [WARPS-1:0] blocked_warps_i,  // 0, unless a simulator shuffles the warps

    input  logic             rx_valid_i,
    input  logic [7:0]       rx_data_i,
    output logic             rx_ready_o,  // A sender may ignore it, and lose the frame
    output logic             tx_valid_o,
    output logic [7:0]       tx_data_o,
    input  logic             tx_ready_i,
    output logic             busy_o,
    output logic             faulted_o,

`ifdef HEDDLE_ETHERNET
    input  logic             cable_i,
    input  logic             phy_rx_clk_i,
    input  octet_t           phy_rx_i,
    input  logic             phy_tx_clk_i,
    output logic             phy_tx_valid_o,
    output logic [7:0]       phy_tx_data_o,
    input  logic             phy_tx_ready_i,
    output bus_request_t     burst_o,
    input  logic             burst_ready_i,
    input  bus_reply_t       burst_i,
`endif

    input  logic             memory_ready_i,  // The host's requests wait for this
    input  logic             fell_back_i,     // A fast SDRAM runs on the core's clock
    output logic             restart_o,
    output logic             request_valid_o,
    output line_request_t    request_o,
    input  logic             request_ready_i,
    input  logic             response_valid_i,
    input  line_data_t       response_data_i,
    output logic             response_ready_o,
    output bus_request_t     host_o,
    input  bus_reply_t       host_i,

    output ram_request_t     ram_o,
    input  ram_data_t        ram_data_i
);
  bus_request_t serial, bus;
  bus_reply_t core_reply, reply, serial_reply;
  logic interrupt, for_controller, refused_q;

  heddle_link link (
      .clk_i,
      .rst_i,
      .enable_i(memory_ready_i),
      .attention_i(interrupt || !busy_o),
      .rx_valid_i,
      .rx_data_i,
      .rx_ready_o,
      .tx_valid_o,
      .tx_data_o,
      .tx_ready_i,
      .bus_o(serial),
      .bus_i(serial_reply)
  );

`ifdef HEDDLE_ETHERNET
  heddle_ethernet #(SLOTS, CYCLES_PER_BYTE, BURST_PORT) ethernet (
      .clk_i,
      .rst_i,
      .attention_i(interrupt || !busy_o),
      .busy_i(busy_o),
      .cable_i,
      .rx_clk_i(phy_rx_clk_i),
      .rx_i(phy_rx_i),
      .tx_clk_i(phy_tx_clk_i),
      .tx_valid_o(phy_tx_valid_o),
      .tx_data_o(phy_tx_data_o),
      .tx_ready_i(phy_tx_ready_i),
      .serial_i(serial),
      .serial_o(serial_reply),
      .bus_o(bus),
      .bus_i(reply),
      .burst_o,
      .burst_ready_i,
      .burst_i
  );
`else
  assign bus = serial;
  assign serial_reply = reply;
`endif

  // During a launch the host may not touch the memory. Its request then goes to the core, which
  // answers it and does nothing. The choice is frozen while a request is under way.
  always_ff @(posedge clk_i) if (!bus.valid) refused_q <= busy_o;

  assign for_controller = CACHE_BYTES != 0 && !bus.control && !refused_q;

  // The identity tells the host how fast the SDRAM really is, which the core does not know.
  logic hides_fast_sdram_q;

  always_ff @(posedge clk_i)
    hides_fast_sdram_q <= fell_back_i && bus.control &&
        bus.address[15:0] == 16'(CONTROL_IDENTITY + 4 * IDENTITY_FAST_SDRAM);

  always_comb begin
    reply = for_controller ? host_i : core_reply;
    if (FAST_SDRAM != 0 && hides_fast_sdram_q) reply.data[0] = 1'b0;
    host_o = bus;
    host_o.valid = bus.valid && for_controller;
  end

  heddle_core core (
      .clk_i,
      .rst_i,
      .blocked_warps_i,
      .bus_valid_i(bus.valid && !for_controller),
      .bus_write_i(bus.write),
      .bus_address_i({bus.control, 31'(bus.address)}),
      .bus_data_i(bus.data),
      .bus_done_o(core_reply.done),
      .bus_data_o(core_reply.data),
      .interrupt_o(interrupt),
      .busy_o,
      .faulted_o,
      .restart_o,
      .request_valid_o,
      .request_write_o(request_o.write),
      .request_address_o(request_o.address),
      .request_bytes_o(request_o.bytes),
      .request_data_o(request_o.data),
      .request_ready_i,
      .response_valid_i,
      .response_data_i,
      .response_ready_o,
      .ram_address_o(ram_o.address),
      .ram_write_o(ram_o.write),
      .ram_bytes_o(ram_o.bytes),
      .ram_data_o(ram_o.data),
      .ram_data_i
  );

`ifdef HEDDLE_ASSERTIONS
  always_ff @(posedge clk_i) if (!rst_i) begin
    one_slave_answers: assert (!(core_reply.done && host_i.done));
    if (host_i.done) controller_answers_only_a_request: assert (host_o.valid);
  end
`endif
endmodule

// The second link: UDP datagrams over IPv6, from a PHY's bytes to the register bus. The serial
// link's requests pass through it, two cycles later, and they alone can give it an address and a key.
//
// It only ever answers, and so needs no table of neighbours. The PHY's clocks may stop, or never
// start: a request is begun only when there is room for its reply, so none can block the bus.
module heddle_ethernet
  import heddle_port_pkg::*;
  import heddle_ethernet_pkg::*;
#(
    parameter int unsigned SLOTS = 8,            // Requests that the host may have in flight
    parameter int unsigned CYCLES_PER_BYTE = 1,  // Of the PHY
    parameter bit BURST_PORT = 1'b0
) (
    input  logic         clk_i,
    input  logic         rst_i,
    input  logic         attention_i,
    input  logic         busy_i,

    input  logic         cable_i,  // On any clock
    input  logic         rx_clk_i,
    input  octet_t       rx_i,
    input  logic         tx_clk_i,
    output logic         tx_valid_o,
    output logic [7:0]   tx_data_o,
    input  logic         tx_ready_i,

    input  bus_request_t serial_i,
    output bus_reply_t   serial_o,
    output bus_request_t bus_o,
    input  bus_reply_t   bus_i,

    // A request is taken in the cycle of ready, and any number may be unanswered. Each gets one
    // reply, in order. That of a write says that the core can now read it.
    output bus_request_t burst_o,
    input  logic         burst_ready_i,
    input  bus_reply_t   burst_i
);
  // An FPGA's registers start as 0, which here means reset, even before a clock runs.
  logic running_q, rx_running, tx_running, cable;

  always_ff @(posedge clk_i) running_q <= !rst_i;

  heddle_synchroniser to_rx (.clk_i(rx_clk_i), .d_i(running_q), .q_o(rx_running));
  heddle_synchroniser to_tx (.clk_i(tx_clk_i), .d_i(running_q), .q_o(tx_running));
  heddle_synchroniser to_core (.clk_i, .d_i(cable_i), .q_o(cable));

  // ---- Requests ----

  slot_write_t received;
  logic rx_room, rx_commit, request_valid, request_ready, request_drop, more;
  logic [31:0] request_word;

  heddle_mac_receiver receiver (
      .clk_i(rx_clk_i),
      .rst_i(!rx_running),
      .octet_i(rx_i),
      .room_i(rx_room),
      .write_o(received),
      .commit_o(rx_commit)
  );

  heddle_frame_buffer #(SLOTS) requests (
      .write_clk_i(rx_clk_i),
      .write_rst_i(!rx_running),
      .room_o(rx_room),
      .write_i(received),
      .commit_i(rx_commit),
      .read_clk_i(clk_i),
      .read_rst_i(rst_i),
      .valid_o(request_valid),
      .data_o(request_word),
      .ready_i(request_ready),
      .drop_i(request_drop),
      .more_o(more)
  );

  // ---- Their execution ----

  pairing_t pairing;
  slot_write_t written;
  bus_request_t access;
  bus_reply_t access_reply;
  logic rewind, tx_room, tx_commit, claim, granted, access_ready, pairing_valid;
  logic [31:0] expected, pairing_data;

  heddle_datagram_processor processor (
      .clk_i,
      .rst_i,
      .attention_i,
      .pairing_i(pairing),
      .rewind_i(rewind),
      .expected_o(expected),
      .word_valid_i(request_valid),
      .word_i(request_word),
      .word_ready_o(request_ready),
      .drop_o(request_drop),
      .more_i(more),
      .room_i(tx_room),
      .write_o(written),
      .commit_o(tx_commit),
      .claim_o(claim),
      .granted_i(granted),
      .access_o(access),
      .access_ready_i(access_ready),
      .reply_i(access_reply)
  );

  heddle_link_arbiter #(BURST_PORT) arbiter (
      .*,
      .claim_i(claim),
      .granted_o(granted),
      .access_i(access),
      .access_ready_o(access_ready),
      .access_o(access_reply),
      .pairing_valid_o(pairing_valid),
      .pairing_data_i(pairing_data)
  );

  heddle_pairing_registers #(SLOTS, CYCLES_PER_BYTE == 1) registers (
      .clk_i,
      .rst_i,
      .valid_i(pairing_valid),
      .write_i(bus_o.write),
      .word_i(bus_o.address[4:2]),
      .data_i(bus_o.data),
      .data_o(pairing_data),
      .cable_i(cable),
      .expected_i(expected),
      .rewind_o(rewind),
      .pairing_o(pairing)
  );

  // ---- Replies: one is written while the last is sent ----

  logic reply_valid, reply_ready, reply_drop;
  logic [31:0] reply_word;

  heddle_frame_buffer #(2) replies (
      .write_clk_i(clk_i),
      .write_rst_i(rst_i),
      .room_o(tx_room),
      .write_i(written),
      .commit_i(tx_commit),
      .read_clk_i(tx_clk_i),
      .read_rst_i(!tx_running),
      .valid_o(reply_valid),
      .data_o(reply_word),
      .ready_i(reply_ready),
      .drop_i(reply_drop),
      // verilator lint_off PINCONNECTEMPTY
      .more_o()
      // verilator lint_on PINCONNECTEMPTY
  );

  heddle_mac_sender #(CYCLES_PER_BYTE) sender (
      .clk_i(tx_clk_i),
      .rst_i(!tx_running),
      .word_valid_i(reply_valid),
      .word_i(reply_word),
      .word_ready_o(reply_ready),
      .drop_o(reply_drop),
      .valid_o(tx_valid_o),
      .data_o(tx_data_o),
      .ready_i(tx_ready_i)
  );
endmodule

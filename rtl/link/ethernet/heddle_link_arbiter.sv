// Shares the register bus between the serial link and the datagram processor, with a register each
// way. heddle_port_pkg.sv has the bus's contract.
//
// The serial link gets single words, and goes first. The processor gets the bus for as long as it
// claims it, so the serial link never sees half a datagram executed. With BURST_PORT its accesses to
// memory take that port, unless a launch is running: then the core must refuse them.
module heddle_link_arbiter
  import heddle_pkg::*;
  import heddle_port_pkg::*;
#(
    parameter bit BURST_PORT = 1'b0
) (
    input  logic         clk_i,
    input  logic         rst_i,
    input  logic         busy_i,

    input  bus_request_t serial_i,
    output bus_reply_t   serial_o,

    input  logic         claim_i,
    output logic         granted_o,
    input  bus_request_t access_i,
    output logic         access_ready_o,
    output bus_reply_t   access_o,

    output bus_request_t bus_o,
    input  bus_reply_t   bus_i,
    output logic         pairing_valid_o,  // In place of bus_o.valid
    input  logic [31:0]  pairing_data_i,
    output bus_request_t burst_o,
    input  logic         burst_ready_i,
    input  bus_reply_t   burst_i
);
  localparam int unsigned PAIRING_BITS = $clog2(4 * PAIRING_WORDS);

  logic bursts_q, is_free, serial_waits, for_pairing, done_q;
  logic [31:0] data_q;

  assign is_free = !bus_o.valid && !pairing_valid_o;
  assign serial_waits = serial_i.valid && !serial_o.done;
  assign for_pairing = serial_i.control &&
      serial_i.address[15:PAIRING_BITS] == CONTROL_PAIRING[15:PAIRING_BITS];

  assign serial_o = '{done_q && !granted_o, data_q};
  assign access_o = '{done_q && granted_o, data_q};
  assign access_ready_o = bursts_q ? burst_ready_i : is_free;

  always_comb begin
    burst_o = access_i;
    burst_o.valid = access_i.valid && bursts_q;
  end

  always_ff @(posedge clk_i) begin
    if (!granted_o) bursts_q <= BURST_PORT && !access_i.control && !busy_i;
    granted_o <= claim_i && (granted_o || (is_free && !serial_waits));

    pairing_valid_o <= is_free && !granted_o && serial_waits && for_pairing;
    if (is_free) begin
      bus_o <= granted_o ? access_i : serial_i;
      bus_o.valid <= granted_o ? access_i.valid && !bursts_q : serial_waits && !for_pairing;
    end
    if (bus_i.done) bus_o.valid <= 1'b0;

    done_q <= bus_i.done || pairing_valid_o || burst_i.done;
    data_q <= pairing_valid_o ? pairing_data_i : burst_i.done ? burst_i.data : bus_i.data;
    if (rst_i) {granted_o, pairing_valid_o, bus_o.valid, done_q} <= '0;
  end

`ifdef HEDDLE_ASSERTIONS
  always_ff @(posedge clk_i) if (!rst_i) begin
    one_slave_answers: assert ($onehot0({bus_i.done, pairing_valid_o, burst_i.done}));
    if (serial_o.done) answers_only_a_request: assert (serial_i.valid);
    if (granted_o) datagrams_cannot_pair: assert (!pairing_valid_o);
  end
`endif
endmodule

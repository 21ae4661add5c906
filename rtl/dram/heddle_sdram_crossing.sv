// Carries the memory port and the host's port from the core's clock to the SDRAM's, and back.
//
// Only events cross through synchronisers: each one flips a bit, and the other side sees the flip.
// The wide values that go with an event hold steady from before the flip until they have been used.
//
// The clocks meet every second cycle of the core's, so a launch could take one time if it starts in
// an even cycle and another in an odd one. To prevent that, each event spends one extra cycle on
// the core's side: on its way out after a restart in an odd cycle, and otherwise on its way back.
module heddle_sdram_crossing
  import heddle_config_pkg::*;
  import heddle_port_pkg::*;
(
    // The core's side, with the contracts of heddle_sdram.
    input  logic       clk_i,
    input  logic       rst_i,  // For at least 8 cycles
    input  logic       restart_i,
    output logic       ready_o,
    input  logic       request_valid_i,
    output logic       request_ready_o,
    output logic       response_valid_o,
    output line_data_t response_data_o,
    input  logic       response_ready_i,
    input  logic       host_valid_i,
    output bus_reply_t host_o,

    // The controller's side. Its requests are the core's own wires.
    input  logic       sdram_clk_i,
    output logic       sdram_rst_o,
    output logic       sdram_restart_o,
    input  logic       sdram_ready_i,
    output logic       sdram_request_valid_o,
    input  logic       sdram_request_ready_i,
    input  logic       sdram_response_valid_i,  // For one cycle
    input  line_data_t sdram_response_data_i,
    output logic       sdram_host_valid_o,
    input  bus_reply_t sdram_host_i
);
  typedef struct packed {logic restart, request, host;} outward_t;
  typedef struct packed {logic accepted, response, host;} inward_t;

  // ---- On the core's clock ----

  logic running_q, odd_q, delays_outward_q, restart_q, request_sent_q, host_sent_q;
  outward_t sends, sent_q, outward_q;
  inward_t inward_q, returned, returned_q, flips, flips_q, answers;

  heddle_synchroniser #(1 + $bits(inward_t)) to_core (
      .clk_i, .d_i({sdram_ready_i, inward_q}), .q_o({ready_o, returned})
  );

  assign sends = '{restart_q, request_valid_i && !request_sent_q, host_valid_i && !host_sent_q};
  assign flips = delays_outward_q ? returned : returned_q;
  assign answers = flips ^ flips_q;
  assign request_ready_o = answers.accepted;
  assign host_o.done = answers.host;

  always_ff @(posedge clk_i) begin
    running_q <= !rst_i;
    odd_q <= !odd_q;
    restart_q <= restart_i;
    if (restart_i) delays_outward_q <= odd_q;

    sent_q <= sent_q ^ sends;
    outward_q <= delays_outward_q ? sent_q : sent_q ^ sends;
    {returned_q, flips_q} <= {returned, flips};

    request_sent_q <= request_valid_i && !answers.accepted;
    host_sent_q <= host_valid_i && !answers.host;
    response_valid_o <= answers.response || (response_valid_o && !response_ready_i);
    if (rst_i) begin
      {odd_q, delays_outward_q, restart_q, request_sent_q, host_sent_q, response_valid_o} <= '0;
      {sent_q, outward_q, returned_q, flips_q} <= '0;
    end
  end

  // ---- On the SDRAM's clock ----

  logic running;
  outward_t arrived, arrived_q, asks;
  inward_t replies;
  logic [31:0] host_word_q;

  // An FPGA's registers start as 0, which here means reset, even before the clock runs.
  heddle_synchroniser #(1 + $bits(outward_t)) to_sdram (
      .clk_i(sdram_clk_i), .d_i({running_q, outward_q}), .q_o({running, arrived})
  );

  assign sdram_rst_o = !running;
  assign asks = arrived ^ arrived_q;
  assign replies = '{
          sdram_request_valid_o && sdram_request_ready_i, sdram_response_valid_i, sdram_host_i.done
      };
  assign host_o.data = host_word_q;

  always_ff @(posedge sdram_clk_i) begin
    arrived_q <= arrived;
    inward_q <= inward_q ^ replies;
    sdram_restart_o <= asks.restart;
    sdram_request_valid_o <= asks.request || (sdram_request_valid_o && !replies.accepted);
    sdram_host_valid_o <= asks.host || (sdram_host_valid_o && !replies.host);
    // The controller starts on its next line at once, so the core reads a copy.
    if (replies.response) response_data_o <= sdram_response_data_i;
    if (replies.host) host_word_q <= sdram_host_i.data;
    if (!running) {inward_q, sdram_restart_o, sdram_request_valid_o, sdram_host_valid_o} <= '0;
  end

  // The core has taken a response 7 of its cycles after the copy, which is 11 of the SDRAM's.
  if (2 * LANES <= 11) begin : g_short_lines
    $error("the next line would replace a response before the core has taken it");
  end

`ifdef HEDDLE_ASSERTIONS
  always_ff @(posedge clk_i) if (!rst_i && ready_o) begin
    if (answers.response) response_finds_the_last_one_taken: assert (!response_valid_o);
    if (answers.accepted) only_a_request_is_accepted: assert (request_sent_q);
    if (answers.host) only_a_request_is_answered: assert (host_sent_q);
  end
`endif
endmodule

// Finds the lanes that can share a pass with the leader: those in its cache line, or anywhere in
// local memory. Only the leader's address is checked for faults. A lane with a bad address never
// matches a good leader, and so leads a later pass.
module coalescer
  import config_pkg::*;
  import heddle_pkg::*;
  import core_pkg::*;
  import memory_pkg::*;
(
    input  logic              clk_i,
    input  windows_t          windows_i,
    // X2
    input  access_t           access_i,
    input  word_t             address_i[LANES],
    // X3
    output access_t           access_o,
    output word_t             value_o,
    output fault_kind_t       fault_o,
    output logic              touches_o,
    output logic              local_o,
    output address_t          physical_o,
    output mask_t             match_o,
    output spot_t             leader_spot_o,
    output spot_t [LANES-1:0] spot_o,
    output logic [LANES-1:0][1:0] offset_o
);
  word_t address_q[LANES];
  word_t ignored;
  logic is_private;

  always_ff @(posedge clk_i) begin
    access_o  <= access_i;
    address_q <= address_i;
    value_o   <= address_i[access_i.leader];
  end

  address_map map (
      .kind_i(access_o.op.kind),
      .size_i(access_o.op.size),
      .address_i(value_o),
      .warp_i(access_o.warp),
      .slot_i(access_o.slot),
      .windows_i,
      .access_o(touches_o),
      .local_o,
      .private_o(is_private),
      .physical_o,
      .fault_o
  );

  // The address bits in which a lane may differ from the leader.
  always_comb
    if (local_o) ignored = 32'(windows_i.local_mask);
    else if (is_private || access_o.op.kind == ACCESS_JUMP) ignored = 3;
    else ignored = LANES * 4 - 1;

  // A private word lies in its lane's own bank.
  function automatic spot_t spot_of(word_t address, lane_t lane);
    spot_t spot = spot_t'(address >> 2);
    return is_private ? spot & ~spot_t'(LANES - 1) | spot_t'(lane) : spot;
  endfunction

  assign leader_spot_o = spot_of(value_o, access_o.leader);

  for (genvar l = 0; l < LANES; l++) begin : g_lane
    assign spot_o[l] = spot_of(address_q[l], lane_t'(l));
    assign offset_o[l] = address_q[l][1:0];

    always_comb
      unique case (access_o.op.kind)
        ACCESS_NONE: match_o[l] = access_o.mask[l];
        ACCESS_ATOMIC, ACCESS_VALUE: match_o[l] = access_o.leader == lane_t'(l);
        default:
        match_o[l] = access_o.mask[l] && aligned(access_o.op.size, offset_o[l]) &&
            ((address_q[l] ^ value_o) & ~ignored) == '0;
      endcase
  end
endmodule

// The memory system for RAM on the chip: no caches, and one lane in each transaction. The other
// lanes replay. The host may use the RAM only while no kernel does.
//
// The RAM is two single-port halves. Data goes first, so a fetch from the half that a load or store
// is using fails, and is repeated. An atomic stores in the cycle after its load, and an access in
// that cycle replays. Local memory is the first 4 KiB, which no global pointer can reach.
module heddle_onchip_memory
  import heddle_config_pkg::*;
  import heddle_core_pkg::*;
  import heddle_memory_pkg::*;
  import heddle_port_pkg::*;
(
    input  logic                        clk_i,
    input  address_t                    code_base_i,
    input  windows_t                    windows_i,
    input  map_write_t                  map_write_i,
    // The instruction follows pc_i by one cycle.
    input  pc_t                         pc_i,
    output word_t                       instruction_o,
    output logic                        fetched_o,
    // X1
    input  access_t                     access_i,
    input  word_t                       b_i      [LANES],
    input  word_t                       c_i      [LANES],
    // X2
    input  word_t                       address_i[LANES],
    // X3
    output outcome_t                    outcome_o,
    output word_t                       load_o   [LANES],
    // Only between launches
    // verilator lint_off UNUSEDSIGNAL
    input  bus_request_t                host_i,
    // verilator lint_on UNUSEDSIGNAL
    output bus_reply_t                  host_o,

    output logic [1:0][MEMORY_BITS-4:0] ram_address_o,
    output logic [1:0]                  ram_write_o,
    output logic [3:0]                  ram_bytes_o,  // Separate, as a fault is known late
    output word_t                       ram_data_o,
    input  word_t [1:0]                 ram_data_i
);
  localparam int unsigned HALF_BIT = MEMORY_BITS - 1;

  // ---- X1: take the leader's operands ----

  // verilator lint_off UNUSEDSIGNAL
  access_t access;
  // verilator lint_on UNUSEDSIGNAL
  word_t operand_q, expected_q;
  logic [3:0] atomic_q;
  logic starts_atomic;

  always_ff @(posedge clk_i) begin
    access <= access_i;
    // An atomic keeps them for its second cycle.
    if (!starts_atomic) begin
      operand_q <= host_i.valid ? host_i.data : spread(access_i.op.size, c_i[access_i.leader]);
      expected_q <= b_i[access_i.leader];
    end
    // Any other write passes through the atomic ALU as an exchange, which saves a multiplexer.
    atomic_q <= starts_atomic ? access.op.atomic : 4'(heddle_pkg::FN_ATOM_XCHG);
  end

  // ---- X2: access the RAM ----

  word_t address, word, loaded;
  address_t physical, group_base, data_address, last_address_q, fetch_address;
  fault_kind_t fault;
  logic touches, is_local, is_private, atomic_writes, uses_ram;
  logic in_atomic_q, touched_q, host_q, host_done_q;
  logic write;

  assign address = address_i[access.leader];

  heddle_address_map map (
      .clk_i,
      .write_i(map_write_i),
      .next_warp_i(access_i.warp),
      .address_i(address),
      .windows_i,
      .slot_i(access.slot),
      .local_o(is_local),
      .private_o(is_private),
      .memory_o(physical),
      .group_base_o(group_base)
  );

  heddle_address_fault faults (
      .kind_i(access.op.kind),
      .size_i(access.op.size),
      .address_i(address),
      .windows_i,
      .segment_i('0),
      .access_o(touches),
      .fault_o(fault)
  );

  assign starts_atomic = access.op.kind == ACCESS_ATOMIC && !in_atomic_q;
  assign uses_ram = in_atomic_q || host_q ||
      access.op.kind inside {ACCESS_LOAD, ACCESS_STORE, ACCESS_ATOMIC};
  assign fetch_address = code_base_i + (address_t'(pc_i) << 2);

  always_comb begin
    if (in_atomic_q) begin
      data_address = last_address_q;
      write = 1'b1;
      ram_bytes_o = {4{atomic_writes && touched_q}};
    end else if (host_q) begin
      data_address = address_t'(host_i.address);
      write = host_i.write;
      ram_bytes_o = '1;
    end else begin
      data_address = physical | (is_local ? group_base : '0) |
          (is_private ? address_t'(access.leader) << 2 : '0);
      write = access.op.kind == ACCESS_STORE;
      ram_bytes_o = touches ? bytes_of(access.op.size, address[1:0]) : '0;
    end

    for (int half = 0; half < 2; half++) begin
      logic for_data;
      for_data = uses_ram && data_address[HALF_BIT] == half[0];
      ram_address_o[half] = for_data ? data_address[HALF_BIT-1:2] : fetch_address[HALF_BIT-1:2];
      ram_write_o[half] = write && data_address[HALF_BIT] == half[0];
    end
  end

  size_e size_q;
  logic extend_sign_q, fetch_half_q;

  always_ff @(posedge clk_i) begin
    last_address_q <= data_address;
    size_q <= access.op.size;
    extend_sign_q <= access.op.extend_sign;
    in_atomic_q <= starts_atomic;
    touched_q <= touches;
    host_q <= host_i.valid && !host_q && !host_done_q;
    host_done_q <= host_q;
    fetch_half_q <= fetch_address[HALF_BIT];
    fetched_o <= !uses_ram || data_address[HALF_BIT] != fetch_address[HALF_BIT];

    if (access.op.kind == ACCESS_NONE) outcome_o.served <= access.mask;
    else if (fault != '0 || (touches && in_atomic_q)) outcome_o.served <= '0;
    else outcome_o.served <= mask_t'(1) << access.leader;
    {outcome_o.sleep, outcome_o.hit, outcome_o.in_banks} <= '0;
    outcome_o.fault <= fault;
    outcome_o.value <= address;
  end

  // ---- X3: the word has come ----

  assign word = ram_data_i[last_address_q[HALF_BIT]];
  assign instruction_o = ram_data_i[fetch_half_q];
  assign loaded = extract(size_q, extend_sign_q, last_address_q[1:0], word);
  assign load_o = '{default: loaded};
  assign host_o = '{done: host_done_q, data: word};

  heddle_atomic_alu atomic (
      .fn_i(atomic_q),
      .old_i(word),
      .operand_i(operand_q),
      .expected_i(expected_q),
      .new_o(ram_data_o),
      .write_o(atomic_writes)
  );

`ifdef HEDDLE_ASSERTIONS
  always_ff @(posedge clk_i) begin
    if (host_q) host_and_kernel_never_meet: assert (access.op.kind == ACCESS_NONE && !in_atomic_q);
    if (fault != '0 && !in_atomic_q) faulting_access_writes_nothing: assert (ram_bytes_o == '0);
    if (fetched_o && $past(uses_ram))
      fetch_gives_way_to_data: assert (fetch_half_q != last_address_q[HALF_BIT]);
  end
`endif
endmodule

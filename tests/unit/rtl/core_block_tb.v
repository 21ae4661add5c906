// A small SoC around the file that `make verilog` writes, in plain Verilog. Its host follows
// docs/hardware/core-block.md. core_block.sh supplies the constants and the sections of core_block.cl.
`include "constants.vh"

module core_block_tb;
  localparam MEMORY_BITS = $clog2(`MEMORY_BYTES), LINE_SHIFT = $clog2(4 * `LANES);
  localparam HALF_BITS = MEMORY_BITS - 3, HAS_CACHE = `CACHE_BYTES != 0;
  localparam GROUP = 4, GROUPS = 3, ITEMS = GROUP * GROUPS, MAX_CYCLES = 12000;
  // Where the host puts things. A core without a cache has its local memory below them.
  localparam IN = 'h1000, OUT = 'h1100, SUM = 'h1200, STACKS = 'h2000, CODE = 'h6000;
  localparam USED_WORDS = 'h8000 / 4;

  reg clk = 0, rst = 1, bus_valid = 0, bus_write = 0, request_ready = 0, response_valid = 0;
  reg [31:0] bus_address = 0, bus_write_data = 0;
  reg [32*`LANES-1:0] response_data = 0;
  reg [63:0] ram_read_data = 0;
  wire bus_done, interrupt, busy, faulted, request_valid, request_write, response_ready, restart;
  wire [31:0] bus_read_data, ram_write_data;
  wire [MEMORY_BITS-LINE_SHIFT-1:0] request_address;
  wire [4*`LANES-1:0] request_bytes;
  wire [32*`LANES-1:0] request_data;
  wire [2*HALF_BITS-1:0] ram_address;
  wire [1:0] ram_write;
  wire [3:0] ram_bytes;

  heddle_core core (
      .clk_i(clk), .rst_i(rst), .blocked_warps_i({`WARPS{1'b0}}),
      .bus_valid_i(bus_valid), .bus_write_i(bus_write), .bus_address_i(bus_address),
      .bus_data_i(bus_write_data), .bus_done_o(bus_done), .bus_data_o(bus_read_data),
      .interrupt_o(interrupt), .busy_o(busy), .faulted_o(faulted),
      .request_valid_o(request_valid), .request_write_o(request_write),
      .request_address_o(request_address), .request_bytes_o(request_bytes),
      .request_data_o(request_data),
      .request_ready_i(request_ready), .response_valid_i(response_valid),
      .response_data_i(response_data), .response_ready_o(response_ready), .restart_o(restart),
      .ram_address_o(ram_address), .ram_write_o(ram_write), .ram_bytes_o(ram_bytes),
      .ram_data_o(ram_write_data), .ram_data_i(ram_read_data)
  );

  always #5 clk = !clk;

  // ---- No output is X or Z after the reset ----

  // With UNSET_STATE the flip-flops start as X. An output must then be known whenever it has a
  // meaning, once the core has had the cycles to flush its pipeline.
  parameter UNSET_STATE = 0;
  localparam FLUSH_CYCLES = 64;

  integer cycle = 0, unknowns = 0;

  `define KNOWN(signal, name, has_meaning) \
    if (^signal === 1'bx && (!UNSET_STATE || (cycle >= FLUSH_CYCLES && (has_meaning)))) begin \
      if (unknowns < 8) $display("FAIL known outputs: %0s is %h in cycle %0d", name, signal, cycle); \
      unknowns = unknowns + 1; \
    end

  always @(posedge clk) if (!rst) begin
    `KNOWN(bus_done, "bus_done_o", 1)
    `KNOWN(bus_read_data, "bus_data_o", bus_done && !bus_write)
    `KNOWN(interrupt, "interrupt_o", 1)
    `KNOWN(busy, "busy_o", 1)
    `KNOWN(faulted, "faulted_o", 1)
    `KNOWN(request_valid, "request_valid_o", 1)
    `KNOWN(request_write, "request_write_o", request_valid)
    `KNOWN(request_address, "request_address_o", request_valid)
    `KNOWN(request_bytes, "request_bytes_o", request_valid && request_write)
    `KNOWN(request_data, "request_data_o", request_valid && request_write)
    `KNOWN(response_ready, "response_ready_o", 1)
    `KNOWN(restart, "restart_o", 1)
    `KNOWN(ram_address, "ram_address_o", ram_write != 0 && busy)
    `KNOWN(ram_write, "ram_write_o", 1)
    `KNOWN(ram_bytes, "ram_bytes_o", 1)
    `KNOWN(ram_write_data, "ram_data_o", ram_write != 0 && ram_bytes != 0)
    cycle = cycle + 1;
    if (cycle == MAX_CYCLES) begin
      $display("FAIL the test ends: it is still running after %0d cycles", cycle);
      $finish;
    end
  end

  // ---- Memory. Each kind of core leaves the other's port idle. ----

  reg [31:0] memory[0:(HAS_CACHE ? USED_WORDS : `MEMORY_BYTES / 4)-1];
  reg [32*`LANES-1:0] answers[0:15];
  reg [3:0] first_answer = 0, next_answer = 0;
  integer seed = 1, stalls = 0, n, half, word;

  always @(posedge clk) begin : line_port
    if (request_valid && !request_ready) stalls = stalls + 1;
    if (request_valid && request_ready) begin
      for (n = 0; n < 4 * `LANES; n = n + 1)
        if (request_write && request_bytes[n]) memory[request_address*`LANES+n/4][n%4*8+:8] = request_data[8*n+:8];
      for (n = 0; n < `LANES; n = n + 1) answers[next_answer][32*n+:32] = memory[request_address*`LANES+n];
      next_answer <= next_answer + 1;
    end
    request_ready <= $random(seed) % 3 == 0;
    if (response_valid && response_ready) response_valid <= 0;
    if (!response_valid && first_answer != next_answer && $random(seed) % 4 == 0) begin
      {response_valid, response_data} <= {1'b1, answers[first_answer]};
      first_answer <= first_answer + 1;
    end
  end

  always @(posedge clk) begin : ram_port
    for (half = 0; half < 2; half = half + 1) begin
      word = half << HALF_BITS | ram_address[half*HALF_BITS+:HALF_BITS];
      if (!HAS_CACHE && !rst) ram_read_data[32*half+:32] <= memory[word];
      for (n = 0; n < 4; n = n + 1)
        if (ram_write[half] && ram_bytes[n]) memory[word][8*n+:8] <= ram_write_data[8*n+:8];
    end
  end

  // ---- The host ----

  reg [31:0] got;

  task bus(input write, input [31:0] address, input [31:0] data);
    begin
      {bus_valid, bus_write, bus_address, bus_write_data} <= {1'b1, write, address, data};
      @(posedge clk);
      while (bus_done !== 1) @(posedge clk);
      got = bus_read_data;
      bus_valid <= 0;
      @(posedge clk);
    end
  endtask

  task set(input [31:0] page, input [31:0] index, input [31:0] data);
    bus(1, page + 4 * index, data);
  endtask

  task get(input [31:0] page, input [31:0] index);
    bus(0, page + 4 * index, 0);
  endtask

  // The host shares the memory behind the line port, and reaches the RAM through the bus.
  task store(input [31:0] address, input [31:0] index, input [31:0] data);
    if (HAS_CACHE) memory[address/4+index] = data;
    else set(address, index, data);
  endtask

  task load(input [31:0] address, input [31:0] index);
    if (HAS_CACHE) got = memory[address/4+index];
    else get(address, index);
  endtask

  task check(input [8*64-1:0] name, input [31:0] value, input [31:0] expected);
    if (value === expected) $display("ok %0s", name);
    else $display("FAIL %0s: got %h, expected %h", name, value, expected);
  endtask

  // Words of the structures hd_binary_kernel, hd_binary_argument and hd_binary_literal.
  localparam KERNEL_ENTRY = 2, KERNEL_PRIVATE_BYTES = 4, ARGUMENT_WORDS = 9, ARGUMENT_OFFSET = 6;
  localparam LITERAL_WORDS = 3;

  reg [31:0] text[0:`TEXT_WORDS-1], kernel[0:`KERNELS_WORDS-1], arguments[0:`ARGUMENTS_WORDS-1];
  reg [31:0] literals[0:`LITERALS_WORDS-1];
  integer i, d, wrong;

  // Gives a buffer a segment of its own, in which only its first bytes may be changed.
  task pass_buffer(input [31:0] argument, input [31:0] address, input [31:0] writable);
    begin
      if (HAS_CACHE) begin
        set(`CONTROL_SEGMENTS, `SEGMENT_WORDS * (argument + 1) + `SEGMENT_FIRST, address + `SEGMENT_MAPPED);
        set(`CONTROL_SEGMENTS, `SEGMENT_WORDS * (argument + 1) + `SEGMENT_LIMIT, address + writable);
      end
      set(`CONTROL_BANK, arguments[ARGUMENT_WORDS*argument+ARGUMENT_OFFSET] / 4,
          address + (HAS_CACHE ? argument + 1 << `SEGMENT_SHIFT : 0));
    end
  endtask

  task prepare;
    begin
      for (i = 0; i < `TEXT_WORDS; i = i + 1) store(CODE, i, text[i]);
      for (i = 0; i < ITEMS; i = i + 1) store(IN, i, 14 * i + 2);
      for (i = 0; i < `LITERALS_WORDS; i = i + LITERAL_WORDS) set(`CONTROL_BANK, literals[i], literals[i+1]);
      for (d = 0; d < 3; d = d + 1) begin
        set(`CONTROL_BANK, `BANK_LOCAL_SIZE + d, d ? 1 : GROUP);
        set(`CONTROL_BANK, `BANK_GLOBAL_SIZE + d, d ? 1 : ITEMS);
        set(`CONTROL_BANK, `BANK_GROUP_COUNT + d, d ? 1 : GROUPS);
        set(`CONTROL_BANK, `BANK_GLOBAL_OFFSET + d, 0);
      end
      set(`CONTROL_BANK, `BANK_WORK_DIM, 1);
      for (i = 0; HAS_CACHE && i < `SEGMENT_COUNT * `SEGMENT_WORDS; i = i + 1) set(`CONTROL_SEGMENTS, i, 0);
      pass_buffer(0, OUT, `LIMIT_ALIGNMENT);
      pass_buffer(1, IN, 0);
      pass_buffer(2, SUM, `LIMIT_ALIGNMENT);
      for (i = 0; i < `WARPS; i = i + 1)
        set(`CONTROL_STACKS, i, STACKS + i * `LANES * kernel[KERNEL_PRIVATE_BYTES]);
      set(`CONTROL_LAUNCH, `LAUNCH_CODE_BASE, CODE);
      set(`CONTROL_LAUNCH, `LAUNCH_ENTRY, kernel[KERNEL_ENTRY]);
      set(`CONTROL_LAUNCH, `LAUNCH_PRIVATE_BYTES, kernel[KERNEL_PRIVATE_BYTES]);
      set(`CONTROL_LAUNCH, `LAUNCH_LOCAL_SHIFT, 7);
      set(`CONTROL_LAUNCH, `LAUNCH_LOCAL_LAST, GROUP - 1);
      set(`CONTROL_LAUNCH, `LAUNCH_SLOTS, `GROUPS > 1 ? 2 : 1);
      set(`CONTROL_LAUNCH, `LAUNCH_WATCHDOG, 0);
    end
  endtask

  // Leaves the state word in `got`.
  task launch;
    begin
      for (d = 0; d < 3; d = d + 1) begin
        set(`CONTROL_GRID, `GRID_WORDS * d + `GRID_ID, 0);
        set(`CONTROL_GRID, `GRID_WORDS * d + `GRID_ID_LAST, d ? 0 : GROUPS - 1);
        set(`CONTROL_GRID, `GRID_WORDS * d + `GRID_ID_STEP, 1);
        set(`CONTROL_GRID, `GRID_WORDS * d + `GRID_ID_REWIND, d ? 0 : 1 - GROUPS);
        set(`CONTROL_GRID, `GRID_WORDS * d + `GRID_BASE, 0);
        set(`CONTROL_GRID, `GRID_WORDS * d + `GRID_BASE_STEP, d ? 1 : GROUP);
        set(`CONTROL_GRID, `GRID_WORDS * d + `GRID_BASE_REWIND, d ? 0 : GROUP - ITEMS);
      end
      set(`CONTROL_LAUNCH, `LAUNCH_COMMAND, `COMMAND_START);
      repeat (2) @(posedge clk);
      check("a launch starts with the interrupt low", {busy, interrupt, faulted}, 3'b100);
      while (interrupt !== 1) @(posedge clk);
      repeat (20) @(posedge clk);
      check("the interrupt rises at the end, and stays", {busy, interrupt}, 2'b01);
      get(`CONTROL_STATUS, `STATUS_STATE);
      check("the interrupt falls when the state is read", interrupt, 0);
    end
  endtask

  initial begin
    $readmemh("text.hex", text);
    $readmemh("kernels.hex", kernel);
    $readmemh("arguments.hex", arguments);
    $readmemh("literals.hex", literals);
    for (i = 0; i < (HAS_CACHE ? USED_WORDS : `MEMORY_BYTES / 4); i = i + 1) memory[i] = 0;
    repeat (2) @(posedge clk);
    rst <= 0;

    get(`CONTROL_IDENTITY, `IDENTITY_MAGIC);
    check("the core names itself", got, `MAGIC_WORD);
    get(`CONTROL_IDENTITY, `IDENTITY_LANES);
    check("the core has its configuration", got, `LANES);
    check("the core is idle after a reset", {busy, interrupt, faulted}, 0);

    prepare;
    launch;
    check("the kernel ends without a fault", got | faulted, 0);
    wrong = 0;
    for (i = 0; i <= ITEMS; i = i + 1) begin
      load(OUT, i);
      if (got !== (i == ITEMS ? 0 : 14 * (i ^ 3) + 2 + 100 * (1 + i % 2) + 35 * i + 5)) wrong = wrong + 1;
    end
    check("no result is wrong", wrong, 0);
    load(SUM, 0);
    check("atomic_add", got, ITEMS * (ITEMS - 1) / 2);
    load(SUM, 1);
    check("atomic_max", got, 14 * (ITEMS - 1) + 2);
    get(`CONTROL_STATUS, `STATUS_PRINTF_HEAD);
    check("printf pushes a format and a value", got, 2);
    get(`CONTROL_PRINTF, 2);
    check("printf ends its record", got & `PRINTF_END, `PRINTF_END);
    get(`CONTROL_PRINTF, 3);
    check("printf has the value", got, 14 * 5 + 2);
    if (HAS_CACHE) check("the memory stalled the core", stalls > 0, 1);

    set(`CONTROL_BANK, arguments[ARGUMENT_WORDS*2+ARGUMENT_OFFSET] / 4, 8);
    launch;
    check("a null pointer is a fault", got, `FAULT_NULL << `STATE_FAULT_SHIFT);
    check("faulted_o shows it", faulted, 1);
    get(`CONTROL_STATUS, `STATUS_FAULT_VALUE);
    check("the fault has the address", got, 8);

    check("no output was X or Z", unknowns, 0);
    $display("ok the test ends");
    $finish;
  end
endmodule

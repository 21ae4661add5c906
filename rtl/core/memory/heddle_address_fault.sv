// Finds the fault, if any, in the leader's address or jump target. Combinational.
module heddle_address_fault
  import heddle_pkg::*;
  import heddle_core_pkg::*;
  import heddle_memory_pkg::*;
(
    input  access_e     kind_i,
    input  size_e       size_i,
    input  word_t       address_i,
    // verilator lint_off UNUSEDSIGNAL
    input  windows_t    windows_i,
    input  segment_t    segment_i,  // The address's
    // verilator lint_on UNUSEDSIGNAL
    output logic        access_o,  // A load, store or atomic with no fault
    output fault_kind_t fault_o
);
  logic [29:0] offset;
  logic [$bits(segment_i.first)-1:0] granule;
  logic touches, mapped, guarded, writable;

  assign offset  = address_i[29:0];
  assign touches = kind_i inside {ACCESS_LOAD, ACCESS_STORE, ACCESS_ATOMIC};

  assign granule = offset[SEGMENT_SHIFT-1:GRANULE_SHIFT];
  assign guarded = HAS_SEGMENTS && kind_i inside {ACCESS_STORE, ACCESS_ATOMIC} &&
      address_i[31:30] == WINDOW_GLOBAL[31:30];
  assign writable = granule >= segment_i.first && {1'b0, granule} < segment_i.limit;

  always_comb begin
    if (!touches) mapped = address_i >> (PC_BITS + 2) == '0;
    else if (address_i[31:30] == WINDOW_LOCAL[31:30])
      mapped = (offset & ~30'(windows_i.local_mask)) == '0;
    else if (address_i[31:30] == WINDOW_PRIVATE[31:30])
      mapped = offset >> PRIVATE_BITS == '0 && offset[PRIVATE_BITS-1:2] < windows_i.private_words;
    else if (HAS_SEGMENTS)
      mapped = address_i[31:30] == WINDOW_GLOBAL[31:30] && segment_i.mapped &&
          offset[SEGMENT_SHIFT-1:0] >> MEMORY_BITS == '0;
    else mapped = address_i >> MEMORY_BITS == '0;

    if (!touches && kind_i != ACCESS_JUMP) fault_o = fault_kind_t'(FAULT_NONE);
    else if (touches && address_i >> $clog2(WINDOW_FIRST_MAPPED) == '0)
      fault_o = fault_kind_t'(FAULT_NULL);
    else if (!mapped) fault_o = fault_kind_t'(FAULT_UNMAPPED);
    else if (!aligned(size_i, offset[1:0])) fault_o = fault_kind_t'(FAULT_MISALIGNED);
    else if (guarded && !writable) fault_o = fault_kind_t'(FAULT_BOUNDS);
    else fault_o = fault_kind_t'(FAULT_NONE);
  end

  assign access_o = touches && fault_o == '0;
endmodule

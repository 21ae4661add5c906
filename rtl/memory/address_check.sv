// Finds the fault, if any, in the leader's address or jump target. Combinational.
module address_check
  import heddle_pkg::*;
  import core_pkg::*;
  import memory_pkg::*;
(
    input  access_e     kind_i,
    input  size_e       size_i,
    input  word_t       address_i,
    // verilator lint_off UNUSEDSIGNAL
    input  windows_t    windows_i,
    // verilator lint_on UNUSEDSIGNAL
    output logic        access_o,  // A load, store or atomic with no fault
    output fault_kind_t fault_o
);
  logic [29:0] offset;
  logic touches, mapped;

  assign offset  = address_i[29:0];
  assign touches = kind_i inside {ACCESS_LOAD, ACCESS_STORE, ACCESS_ATOMIC};

  always_comb begin
    if (!touches) mapped = address_i >> (PC_BITS + 2) == '0;
    else if (address_i[31:30] == WINDOW_LOCAL[31:30])
      mapped = (offset & ~30'(windows_i.local_mask)) == '0;
    else if (address_i[31:30] == WINDOW_PRIVATE[31:30])
      mapped = offset >> PRIVATE_BITS == '0 && offset[PRIVATE_BITS-1:2] < windows_i.private_words;
    else mapped = address_i >> MEMORY_BITS == '0;

    if (!touches && kind_i != ACCESS_JUMP) fault_o = fault_kind_t'(FAULT_NONE);
    else if (touches && address_i >> $clog2(WINDOW_FIRST_MAPPED) == '0)
      fault_o = fault_kind_t'(FAULT_NULL);
    else if (!mapped) fault_o = fault_kind_t'(FAULT_UNMAPPED);
    else if (!aligned(size_i, offset[1:0])) fault_o = fault_kind_t'(FAULT_MISALIGNED);
    else fault_o = fault_kind_t'(FAULT_NONE);
  end

  assign access_o = touches && fault_o == '0;
endmodule

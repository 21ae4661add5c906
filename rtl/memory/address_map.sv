// Decodes the leader's address: its window, its place in memory, and any fault. Combinational.
module address_map
  import config_pkg::*;
  import heddle_pkg::*;
  import core_pkg::*;
  import memory_pkg::*;
(
    input  access_e     kind_i,
    input  size_e       size_i,
    input  word_t       address_i,
    input  warp_t       warp_i,
    input  slot_t       slot_i,
    input  windows_t    windows_i,
    output logic        access_o,    // A load, store or atomic with no fault
    output logic        local_o,
    output logic        private_o,
    output address_t    physical_o,  // For private memory, that of lane 0
    output fault_kind_t fault_o
);
  logic [29:0] offset;
  logic touches, mapped;
  logic [LOCAL_BITS-1:0] group_base;
  address_t private_address, local_address;

  assign offset = address_i[29:0];
  assign touches = kind_i inside {ACCESS_LOAD, ACCESS_STORE, ACCESS_ATOMIC};
  assign local_o = touches && address_i[31:30] == WINDOW_LOCAL[31:30];
  assign private_o = touches && address_i[31:30] == WINDOW_PRIVATE[31:30];

  assign private_address = windows_i.private_base +
      (address_t'({offset[PRIVATE_BITS-1:2], warp_i}) << LINE_SHIFT) + address_t'(offset[1:0]);
  assign group_base = GROUPS > 1 ? LOCAL_BITS'(slot_i) << windows_i.local_shift : '0;
  assign local_address = address_t'(offset[LOCAL_BITS-1:0]) |
      address_t'(group_base);
  assign physical_o = private_o ? private_address : local_o ? local_address : address_t'(offset);

  always_comb begin
    if (!touches) mapped = address_i >> (PC_BITS + 2) == '0;
    else if (local_o) mapped = (offset & ~30'(windows_i.local_mask)) == '0;
    else if (private_o)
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

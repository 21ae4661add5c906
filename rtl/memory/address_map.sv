// Finds the window of the leader's address, and its place in memory. Combinational.
// Whether the address is a valid one is for address_check to say.
module address_map
  import config_pkg::*;
  import heddle_pkg::*;
  import core_pkg::*;
(
    // verilator lint_off UNUSEDSIGNAL
    input  word_t    address_i,
    input  windows_t windows_i,
    // verilator lint_on UNUSEDSIGNAL
    input  warp_t    warp_i,
    input  slot_t    slot_i,
    output logic     local_o,
    output logic     private_o,
    output address_t memory_o,    // Unless it is local. For private memory, that of lane 0
    output address_t group_base_o // In local memory
);
  logic [LOCAL_BITS-1:0] group_base;
  // verilator lint_off UNUSEDSIGNAL
  address_t private_address;
  // verilator lint_on UNUSEDSIGNAL

  assign local_o = address_i[$clog2(WINDOW_LOCAL)];
  assign private_o = address_i[$clog2(WINDOW_PRIVATE)];

  assign private_address = windows_i.private_base +
      (address_t'({address_i[PRIVATE_BITS-1:2], warp_i}) << LINE_SHIFT);
  assign memory_o =
      private_o ? {private_address[MEMORY_BITS-1:2], address_i[1:0]} : address_t'(address_i);

  assign group_base = GROUPS > 1 ? LOCAL_BITS'(slot_i) << windows_i.local_shift : '0;
  assign group_base_o = address_t'(group_base);
endmodule

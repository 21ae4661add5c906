// The types at the core's ports. They are all that a link or a memory controller may know of it.
package heddle_port_pkg;
  import heddle_config_pkg::*;

  // ---- The register bus ----

  localparam int unsigned BUS_ADDRESS_BITS = MEMORY_BYTES > 2 ** 16 ? $clog2(MEMORY_BYTES) : 16;

  // A request for one word. It holds steady until the cycle in which the reply is done.
  typedef struct packed {
    logic                        valid;
    logic                        write;
    logic                        control;  // For the control space; otherwise for memory
    logic [BUS_ADDRESS_BITS-1:0] address;  // Of a byte
    logic [31:0]                 data;
  } bus_request_t;

  typedef struct packed {
    logic        done;
    logic [31:0] data;
  } bus_reply_t;

  // ---- The memory port: a line has one word for each lane ----

  typedef logic [LANES-1:0][31:0] line_data_t;
  typedef logic [LANES-1:0][3:0] line_bytes_t;
  typedef logic [$clog2(MEMORY_BYTES)-1:$clog2(4*LANES)] line_address_t;

  typedef struct packed {
    logic          write;
    line_address_t address;
    line_bytes_t   bytes;  // That a write changes
    line_data_t    data;
  } line_request_t;

  // ---- The tightly coupled memory of a core without a cache: two RAMs, a half in each ----

  typedef struct packed {
    logic [1:0][$clog2(MEMORY_BYTES)-4:0] address;  // Of a word in each half
    logic [1:0]                           write;
    logic [3:0]                           bytes;    // That a write changes
    logic [31:0]                          data;
  } ram_request_t;

  typedef logic [1:0][31:0] ram_data_t;
endpackage

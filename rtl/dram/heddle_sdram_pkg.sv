// The types of the SDRAM's controller.
package heddle_sdram_pkg;
  import heddle_config_pkg::*;

  localparam int unsigned CAS_LATENCY = FAST_SDRAM != 0 ? 3 : 2;
  // verilator lint_off UNUSEDPARAM
  localparam int unsigned CALIBRATION_PHASES = 21;
  // verilator lint_on UNUSEDPARAM

  // A chip of 32 MiB has 13 address pins. Only a simulator has a chip with more rows.
  localparam int unsigned ROW_BITS = MEMORY_BYTES > 2 ** 25 ? $clog2(MEMORY_BYTES) - 12 : 13;
  typedef logic [ROW_BITS-1:0] row_t;

  // What the calibrator asks of the PLL that makes a fast SDRAM's clocks.
  typedef struct packed {
    logic rst;
    logic slow;     // Run at the core's rate
    logic step;     // A pulse moves the chip's clock by a step,
    logic earlier;  // in this direction
  } pll_control_t;

  // From a beat's announcement to its data: one cycle to reach the line, and two to pick its word.
  localparam int unsigned WRITE_DATA_CYCLES = 3;
  localparam int unsigned MAX_BURST_WORDS = LANES > 8 ? LANES : 8;

  typedef logic [$clog2(MAX_BURST_WORDS)-1:0] beat_index_t;

  // A power of two of words, aligned to their number. The tag comes back with each of them.
  typedef struct packed {
    logic                            valid;
    logic                            write;
    logic                            tag;
    logic [$clog2(MEMORY_BYTES)-1:0] address;
    beat_index_t                     last;
  } burst_t;

  // One word of a burst.
  typedef struct packed {
    logic        valid;
    logic        write;
    logic        tag;
    beat_index_t index;
    logic        last;
  } beat_t;

  typedef struct packed {
    logic [3:0]  bytes;  // Those that are written
    logic [31:0] data;
  } write_word_t;

  // The levels of RAS#, CAS# and WE#.
  typedef enum logic [2:0] {
    SDRAM_MODE = 3'b000,
    SDRAM_REFRESH = 3'b001,
    SDRAM_PRECHARGE = 3'b010,
    SDRAM_ACTIVATE = 3'b011,
    SDRAM_WRITE = 3'b100,
    SDRAM_READ = 3'b101,
    SDRAM_NOP = 3'b111
  } sdram_e;

  typedef struct packed {
    sdram_e     kind;
    logic [1:0] bank;
    row_t       address;
  } sdram_command_t;
endpackage

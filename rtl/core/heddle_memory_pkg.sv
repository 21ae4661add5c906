// Sizes and types of the caches and the banks.
package heddle_memory_pkg;
  import heddle_config_pkg::*;
  import heddle_core_pkg::*;

  // ---- Cache: a line has one word in each bank ----

  localparam int unsigned WAYS = CACHE_WAYS;
  localparam int unsigned SETS = larger(2, CACHE_BYTES / WAYS >> LINE_SHIFT);
  localparam int unsigned SET_BITS = $clog2(SETS);
  localparam int unsigned LINE_BITS = MEMORY_BITS - LINE_SHIFT;
  localparam int unsigned TAG_BITS = larger(1, LINE_BITS - SET_BITS);

  typedef logic [LINE_BITS-1:0] line_t;
  typedef logic [SET_BITS-1:0] set_t;
  typedef logic [TAG_BITS-1:0] tag_t;
  typedef logic [index_bits(WAYS)-1:0] way_t;

  typedef struct packed {
    set_t index;
    way_t way;
  } set_way_t;

  typedef struct packed {
    logic  valid;
    logic  dirty;
    logic  reserved;  // For the warp that missed, until it replays its access
    logic  partial;   // It was not fetched, and holds only the bytes that were stored
    warp_t owner;
    tag_t  tag;
  } tag_entry_t;

  typedef struct packed {
    logic                  listed;  // The sweeper knows that the set may have dirty lines
    way_t                  oldest;  // The next to be replaced
    tag_entry_t [WAYS-1:0] ways;
  } tag_set_t;

  function automatic tag_t tag_of(line_t line);
    return tag_t'(line >> SET_BITS);
  endfunction

  // The set is hashed with the tag. Otherwise arrays, or rows of a matrix, that lie a power of two
  // apart would all compete for the same few sets.
  function automatic set_t set_of(line_t line);
    return set_t'(line) ^ set_t'(tag_of(line));
  endfunction

  function automatic line_t line_at(set_t index, tag_t tag);
    return line_t'({tag, index ^ set_t'(tag)});
  endfunction

  // The memory's work for one set and way: write the old line back, fetch the new one, or both.
  // With neither, the warp only waits behind the refills that are already queued.
  typedef struct packed {
    logic     evict;
    logic     fill;
    set_way_t set_way;
    line_t    old_line;
    line_t    new_line;
  } refill_t;

  // ---- Banks: local memory in the lower half of the rows, the cache in the upper ----

  localparam int unsigned LOCAL_ROW_BITS = larger(LOCAL_BITS, LINE_SHIFT + 1) - LINE_SHIFT;
  localparam int unsigned HALF_ROW_BITS = larger(LOCAL_ROW_BITS, SET_BITS + $clog2(WAYS));
  localparam int unsigned BANK_ADDRESS_BITS = LOCAL_ROW_BITS + LANE_SHIFT;
  localparam int unsigned NEAR = LANES < 4 ? LANES : 4;  // Lanes on a first switch of the network
  localparam int unsigned FAR = LANES / NEAR;  // Banks on a second switch

  typedef logic [HALF_ROW_BITS:0] row_t;
  typedef logic [BANK_ADDRESS_BITS-1:0] bank_address_t;  // Row of local memory, and bank

  function automatic row_t cache_row(set_way_t set_way);
    return {1'b1, WAYS > 1 ? HALF_ROW_BITS'(set_way) : HALF_ROW_BITS'(set_way.index)};
  endfunction

  // The banks do `atom.add` themselves. Other atomics go through the atomic unit.
  function automatic logic adds_in_banks(access_e kind, logic [3:0] fn);
    return kind == ACCESS_ATOMIC && fn == 4'(heddle_pkg::FN_ATOM_ADD);
  endfunction

  // ---- Lines on their way to and from memory ----

  // A memory whose latency is up to eight times a line's transfer is kept busy by this many
  // requests.
  localparam int unsigned MAX_REQUESTS = 8;
  localparam int unsigned CODE_LINE_WORDS = 16;
  localparam int unsigned CODE_RAM_WORDS = 4;  // Side by side, in a block RAM each
  localparam int unsigned MISS_STAGE = BANK_STAGE + 1;  // A miss joins the queue of refills
  localparam int unsigned LINE_READ_CYCLES = 2;  // From naming a line to the banks, to its data

  typedef struct packed {
    logic     valid;
    logic     write;
    logic     ends_refill;
    set_way_t set_way;
    line_t    line;
  } transfer_t;

  // ---- Bytes within a word ----

  function automatic logic aligned(size_e size, logic [1:0] offset);
    return size == SIZE_BYTE || (size == SIZE_HALF ? !offset[0] : offset == '0);
  endfunction

  function automatic logic [3:0] bytes_of(size_e size, logic [1:0] offset);
    return size == SIZE_BYTE ? 4'b1 << offset : size == SIZE_WORD ? '1 : offset[1] ? 4'hc : 4'h3;
  endfunction

  // Repeats a byte or a half across the word, so that the byte enables alone choose where it goes.
  function automatic word_t spread(size_e size, word_t data);
    return size == SIZE_BYTE ? {4{data[7:0]}} : size == SIZE_HALF ? {2{data[15:0]}} : data;
  endfunction

  function automatic word_t extract(
      size_e size, logic extend_sign, logic [1:0] offset, word_t word
  );
    logic [15:0] half = offset[1] ? word[31:16] : word[15:0];
    logic [7:0] low = offset[0] ? half[15:8] : half[7:0];
    logic sign = extend_sign && (size == SIZE_BYTE ? low[7] : half[15]);
    return {
      size == SIZE_WORD ? word[31:16] : {16{sign}}, size == SIZE_BYTE ? {8{sign}} : half[15:8], low
    };
  endfunction
endpackage

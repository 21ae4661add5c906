// What the modules of the Ethernet link share. docs/reference/datagrams.md has the protocol.
package heddle_ethernet_pkg;
  // verilator lint_off UNUSEDPARAM

  // A byte from the PHY. The preamble and the CRC are part of the stream.
  typedef struct packed {
    logic       valid;
    logic       last;
    logic [7:0] data;
  } octet_t;

  localparam logic [7:0] PREAMBLE = 8'h55, START_OF_FRAME = 8'hd5;

  // What the host has set through the serial line.
  typedef struct packed {
    logic            on;
    logic [1:0][31:0] address;
    logic [1:0][31:0] key;
    logic [1:0][31:0] token;
  } pairing_t;

  // ---- A slot holds one frame, with the first byte of each word in its low bits ----

  localparam int unsigned SLOT_WORDS = 512;
  typedef logic [$clog2(SLOT_WORDS)-1:0] index_t;

  // The slot's first two bytes are its number of words. That aligns every later field.
  localparam index_t
      AT_SIZE = 0,          // Then the first 2 bytes of the destination's MAC address
      AT_SOURCE_MAC = 2,
      AT_ETHERTYPE = 3,     // After the last 2 bytes of the source's MAC address
      AT_IP_VERSION = 4,
      AT_IP_LENGTH = 5,     // Then the protocol and the hop limit
      AT_SOURCE = 6,        // Four words
      AT_DESTINATION = 10,  // Four words
      AT_PORTS = 14,        // UDP: the source's and the destination's
      AT_UDP_LENGTH = 15,   // Then the checksum
      AT_DATAGRAM = 16,
      AT_DATA = AT_DATAGRAM + index_t'(heddle_pkg::DATAGRAM_HEADER_WORDS),
      AT_ICMP_TYPE = 14,    // Neighbour discovery: then the code and the checksum
      AT_ICMP_FLAGS = 15,
      AT_TARGET = 16,       // Four words
      AT_OPTION = 20;       // Two words: the option's type and size, and a MAC address

  function automatic logic [15:0] big_endian(logic [15:0] value);
    return {value[7:0], value[15:8]};
  endfunction

  localparam logic [15:0] IPV6 = big_endian(16'h86dd);
  localparam logic [15:0] PORT = big_endian(16'(heddle_pkg::DATAGRAM_PORT));
  localparam logic [31:0] LINK_LOCAL = 32'(big_endian(16'hfe80));  // And then a word of zeros
  localparam logic [7:0] UDP = 17, ICMPV6 = 58, HOP_LIMIT = 255;
  localparam logic [15:0] SOLICITATION = 135, ADVERTISEMENT = 136;

  // What a reply needs to know of the frame that it answers.
  typedef struct packed {
    logic        solicits;  // A neighbour asks for the board's MAC address
    logic        commands;  // A well-formed datagram with the key
    logic [47:0] mac;
    logic [15:0] port;
    logic [1:0]  operation;
    index_t      words;
    logic [31:0] label;
    logic [31:0] sequence_number;
  } header_t;

  // A word for a slot.
  typedef struct packed {
    logic        valid;
    index_t      index;
    logic [31:0] data;
  } slot_write_t;

  // verilator lint_on UNUSEDPARAM
endpackage

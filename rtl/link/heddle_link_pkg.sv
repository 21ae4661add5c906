// What the receiver and the transmitter of frames share.
package heddle_link_pkg;
  localparam logic [31:0] CRC_START = '1;
  // What the CRC register holds after a frame and its own CRC have passed through it.
  localparam logic [31:0] CRC_RESIDUE = 32'hdebb20e3;

  function automatic logic [31:0] crc_step(logic [31:0] crc, logic [7:0] data);
    crc ^= 32'(data);
    for (int n = 0; n < 8; n++) crc = crc >> 1 ^ (crc[0] ? 32'hedb88320 : '0);
    return crc;
  endfunction

  // A byte of a frame, or the mark that ends it.
  typedef struct packed {
    logic       ends;
    logic [7:0] data;
  } symbol_t;
endpackage

// Fills a slot with a reply. The destination's address and the data come first, through write_i.
// After finish_i it writes the headers and their checksum, and commits the slot about 30 cycles
// later. The other inputs must hold steady until then.
module heddle_reply_writer
  import heddle_pkg::*;
  import heddle_ethernet_pkg::*;
(
    input  logic        clk_i,
    input  logic        rst_i,
    // verilator lint_off UNUSEDSIGNAL
    input  pairing_t    pairing_i,
    input  header_t     header_i,
    // verilator lint_on UNUSEDSIGNAL
    input  logic [31:0] expected_i,

    input  logic        begin_i,  // Forgets what was written
    input  slot_write_t write_i,
    input  logic        finish_i,

    output slot_write_t write_o,
    output logic        commit_o
);
  // Solicited, and to replace what the neighbour knew; an option of 8 bytes with the target's MAC.
  localparam logic [31:0] ADVERTISEMENT_FLAGS = 32'h60;
  localparam logic [15:0] TARGET_MAC_OPTION = {8'd1, 8'd2};
  // The steps after the headers. The sum needs two to catch up, and two to take in its carries.
  localparam index_t FOLD = AT_DATA + 2, SEAL = FOLD + 2;

  logic [47:0] mac;
  logic [15:0] length;
  logic [4:0] step_q;
  index_t step, size_q, payload_q;
  logic [31:0] word;
  logic finishing_q;

  // A locally administered address, which ends as the IP address does.
  assign mac = {pairing_i.address[1], pairing_i.address[0][31:24], 8'h02};
  assign length = big_endian(16'({payload_q, 2'b0}));
  assign step = index_t'(step_q);

  always_comb begin
    case (step)
      AT_SIZE: word = {header_i.mac[15:0], 16'(size_q)};
      AT_SIZE + 1: word = header_i.mac[47:16];
      AT_SOURCE_MAC: word = mac[31:0];
      AT_ETHERTYPE: word = {IPV6, mac[47:32]};
      AT_IP_VERSION: word = 32'h60;
      AT_IP_LENGTH: word = {HOP_LIMIT, header_i.solicits ? ICMPV6 : UDP, length};
      AT_SOURCE: word = LINK_LOCAL;
      AT_SOURCE + 2: word = pairing_i.address[0];
      AT_SOURCE + 3: word = pairing_i.address[1];
      default: word = '0;
    endcase
    if (header_i.solicits)
      case (step)
        AT_ICMP_TYPE: word = 32'(ADVERTISEMENT);
        AT_ICMP_FLAGS: word = ADVERTISEMENT_FLAGS;
        AT_TARGET: word = LINK_LOCAL;
        AT_TARGET + 2: word = pairing_i.address[0];
        AT_TARGET + 3: word = pairing_i.address[1];
        AT_OPTION: word = {mac[15:0], TARGET_MAC_OPTION};
        AT_OPTION + 1: word = mac[47:16];
        default: ;
      endcase
    else
      case (step)
        AT_PORTS: word = {header_i.port, PORT};
        AT_UDP_LENGTH: word = 32'(length);
        AT_DATAGRAM + index_t'(DATAGRAM_KEY): word = pairing_i.token[0];
        AT_DATAGRAM + index_t'(DATAGRAM_KEY + 1): word = pairing_i.token[1];
        AT_DATAGRAM + index_t'(DATAGRAM_OPERATION): word = {16'(header_i.words), 16'(header_i.operation)};
        AT_DATAGRAM + index_t'(DATAGRAM_LABEL): word = header_i.label;
        AT_DATAGRAM + index_t'(DATAGRAM_SEQUENCE): word = header_i.sequence_number;
        AT_DATAGRAM + index_t'(DATAGRAM_EXPECTED): word = expected_i;
        default: ;
      endcase
  end

  // ---- The checksum: the sum of the halves of words, with its carries added back in ----

  logic [16:0] term_q;
  logic [25:0] sum_q;
  logic [15:0] checksum;

  // UDP keeps 0 for a datagram that has no checksum. All ones mean the same number.
  assign checksum = sum_q[15:0] == '1 ? '1 : ~sum_q[15:0];

  always_ff @(posedge clk_i) begin
    if (!write_o.valid || write_o.index < AT_IP_LENGTH) term_q <= '0;
    else if (write_o.index == AT_IP_LENGTH)
      term_q <= 17'(write_o.data[15:0]) + 17'({write_o.data[23:16], 8'b0});
    else term_q <= 17'(write_o.data[15:0]) + 17'(write_o.data[31:16]);
    sum_q <= step >= FOLD ? 26'(sum_q[15:0]) + 26'(sum_q[25:16]) : sum_q + 26'(term_q);
    if (begin_i) sum_q <= '0;
  end

  always_ff @(posedge clk_i) begin
    size_q <= header_i.solicits || header_i.operation == 2'(LINK_WRITE) ? AT_DATA :
        AT_DATA + header_i.words;
    payload_q <= size_q - AT_PORTS;

    finishing_q <= finish_i || (finishing_q && step != SEAL);
    step_q <= finishing_q ? step_q + 1'b1 : '0;
    commit_o <= finishing_q && step == SEAL;
    if (!finishing_q) write_o <= write_i;
    else if (step != SEAL)
      write_o <= {step < AT_DATA && !(step inside {[AT_DESTINATION : AT_PORTS - 1]}), step, word};
    else if (header_i.solicits) write_o <= {1'b1, AT_ICMP_TYPE, checksum, ADVERTISEMENT};
    else write_o <= {1'b1, AT_UDP_LENGTH, checksum, length};
    if (rst_i) {finishing_q, commit_o, write_o.valid} <= '0;
  end

  if (AT_DATA != AT_OPTION + 2) begin : g_other_size
    $error("an advertisement must be as long as the headers of a reply");
  end

`ifdef HEDDLE_ASSERTIONS
  always_ff @(posedge clk_i) if (!rst_i) begin
    if (finishing_q) data_comes_first: assert (!write_i.valid && !begin_i);
  end
`endif
endmodule

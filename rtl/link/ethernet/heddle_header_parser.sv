// Judges a frame by its first AT_DATA words, which pass by in order, one a cycle. header_o is right
// from the cycle after the last of them until the next frame's first.
//
// The words beyond a short frame's end are those of an earlier frame, and may hold the key. So the
// frame's size is part of both verdicts.
module heddle_header_parser
  import heddle_pkg::*;
  import heddle_ethernet_pkg::*;
(
    input  logic             clk_i,
    input  logic [1:0][31:0] address_i,
    input  logic [1:0][31:0] key_i,

    input  logic             valid_i,
    input  index_t           index_i,
    input  logic [31:0]      word_i,
    output header_t          header_o
);
  localparam index_t AT_KEY = AT_DATAGRAM + index_t'(DATAGRAM_KEY);
  localparam index_t AT_OPERATION = AT_DATAGRAM + index_t'(DATAGRAM_OPERATION);
  localparam index_t AT_LABEL = AT_DATAGRAM + index_t'(DATAGRAM_LABEL);
  localparam index_t AT_SEQUENCE = AT_DATAGRAM + index_t'(DATAGRAM_SEQUENCE);

  index_t size_q;
  logic [31:0] wanted_q;
  logic [15:0] operation, words;
  logic is_wanted;

  // The word of the key or of the address that the next word may have to equal.
  always_ff @(posedge clk_i)
    wanted_q <= index_i inside {AT_KEY - 1'b1, AT_KEY} ? key_i[!index_i[0]] : address_i[!index_i[0]];

  assign is_wanted = word_i == wanted_q;
  assign {words, operation} = word_i;

  // What this word must be like, in a frame of either kind.
  logic suits_both, suits_solicitation, suits_command;

  always_comb begin
    suits_both = 1'b1;
    case (index_i)
      AT_ETHERTYPE: suits_both = word_i[31:16] == IPV6;
      AT_IP_VERSION: suits_both = word_i[7:4] == 6;
      default: ;
    endcase

    // Only a neighbour's packet still has the whole hop limit.
    suits_solicitation = 1'b1;
    case (index_i)
      AT_IP_LENGTH: suits_solicitation = word_i[31:16] == {HOP_LIMIT, ICMPV6} && size_q > AT_OPTION;
      AT_ICMP_TYPE: suits_solicitation = word_i[15:0] == SOLICITATION;
      AT_TARGET: suits_solicitation = word_i == LINK_LOCAL;
      AT_TARGET + 1: suits_solicitation = word_i == '0;
      AT_TARGET + 2, AT_TARGET + 3: suits_solicitation = is_wanted;
      default: ;
    endcase

    suits_command = 1'b1;
    case (index_i)
      AT_IP_LENGTH: suits_command = word_i[23:16] == UDP;
      AT_DESTINATION: suits_command = word_i == LINK_LOCAL;
      AT_DESTINATION + 1: suits_command = word_i == '0;
      AT_DESTINATION + 2, AT_DESTINATION + 3, AT_KEY, AT_KEY + 1: suits_command = is_wanted;
      AT_PORTS: suits_command = word_i[31:16] == PORT;
      AT_OPERATION:
      suits_command = operation inside {16'(LINK_READ), 16'(LINK_WRITE), 16'(LINK_WAIT)} &&
          words != '0 && words <= 16'(DATAGRAM_MAX_WORDS);
      AT_LABEL: suits_command = size_q == (header_o.operation == 2'(LINK_WRITE) ? header_o.words : '0);
      default: ;
    endcase
  end

  always_ff @(posedge clk_i)
    if (valid_i) begin
      header_o.solicits <= index_i == AT_SIZE || (header_o.solicits && suits_both && suits_solicitation);
      header_o.commands <= index_i == AT_SIZE || (header_o.commands && suits_both && suits_command);
      case (index_i)
        AT_SIZE: size_q <= index_t'(word_i);
        AT_SOURCE_MAC: header_o.mac[31:0] <= word_i;
        AT_ETHERTYPE: header_o.mac[47:32] <= word_i[15:0];
        AT_PORTS: header_o.port <= word_i[15:0];
        // From here on, the size is that of the data. A frame too short for a header gets a huge one.
        AT_KEY: size_q <= size_q - (AT_DATA + 1'b1);
        AT_OPERATION: {header_o.operation, header_o.words} <= {operation[1:0], index_t'(words)};
        AT_LABEL: header_o.label <= word_i;
        AT_SEQUENCE: header_o.sequence_number <= word_i;
        default: ;
      endcase
    end

  if (AT_KEY[0] || AT_DESTINATION[0] || AT_TARGET[0] || DATAGRAM_COUNT_SHIFT != 16 ||
      !(AT_KEY < AT_OPERATION && AT_OPERATION < AT_LABEL)) begin : g_moved_words
    $error("the words of a datagram must keep their order in hw/machine.ini");
  end
endmodule

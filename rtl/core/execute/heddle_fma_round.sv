// Second half of the FMA unit: normalises and rounds the exact sum. Takes FMA_ROUND_CYCLES.
//
// Negating a negative sum would need a second 76-bit adder. Instead, its leading ones are counted
// as a positive sum's leading zeros are. Then only the 24 bits of the mantissa are inverted, and as
// -x = ~x + 1, the adder that rounds supplies the missing 1.
module heddle_fma_round
  import heddle_core_pkg::*;
  import heddle_pkg::*;
  import heddle_fma_pkg::*;
(
    input  logic                clk_i,
    input  logic [SUM_BITS-1:0] sum_i,
    input  logic [4:0]          occupied_i,
    input  exponent_t           exponent_i,
    input  flags_t              flags_i,
    input  word_t               seed_i,  // 0, unless it is the result; the sum is then 0
    output word_t               result_o
);
  // The number of leading zeros in three flags.
  function automatic logic [1:0] leading(logic [2:0] bits);
    return bits[2] ? 2'd0 : bits[1] ? 2'd1 : bits[0] ? 2'd2 : 2'd3;
  endfunction

  // ---- 1: move left by a multiple of 16 ----

  logic negative;
  logic [79:0] padded;
  logic [4:0][1:0] fours;
  logic [2:0] sixteens;

  assign negative = sum_i[SUM_BITS-1];
  assign padded = {sum_i[SUM_BITS-2:0], 5'b0};

  for (genvar n = 0; n < 5; n++) begin : g_sixteen
    logic [11:0] part;
    assign part = padded[79-16*n-:12] ^ {12{negative}};
    assign fours[n] = leading({part[11:8] != '0, part[7:4] != '0, part[3:0] != '0});
  end

  // For a conversion to an integer the shift is always 16, which brings the units bit to the lowest
  // bit of the mantissa.
  assign sixteens = flags_i.to_integer ? 3'd1 : occupied_i[0] ? 3'd0 :
      occupied_i[1] ? 3'd1 : occupied_i[2] ? 3'd2 : occupied_i[3] ? 3'd3 : 3'd4;

  logic [39:0] window, window_q;
  logic [7:0] integer_top_q;
  logic [2:0] sixteens_q;
  logic [1:0] fours_q;
  logic sticky_q, negative_q, zero_q;
  exponent_t exponent_q;
  flags_t flags_q;

  always_comb
    unique case (sixteens)
      3'd0: window = padded[79:40];
      3'd1: window = padded[63:24];
      3'd2: window = padded[47:8];
      3'd3: window = {padded[31:0], 8'b0};
      default: window = {padded[15:0], 24'b0};
    endcase

  always_ff @(posedge clk_i) begin
    {integer_top_q, window_q} <= {sum_i[UNITS_BIT+24+:8], window} | {seed_i, 16'b0};
    sticky_q <= (sixteens <= 2 && padded[7:0] != '0) || (sixteens <= 1 && padded[23:8] != '0) ||
        (sixteens == 0 && padded[39:24] != '0);
    sixteens_q <= sixteens;
    fours_q <= flags_i.to_integer ? '0 : fours[sixteens];
    negative_q <= negative;
    zero_q <= occupied_i == '0;
    exponent_q <= exponent_i;
    flags_q <= flags_i;
  end

  // ---- 2: move left by a multiple of 4, then by up to 3 ----

  logic [27:0] near;
  logic [1:0] ones;
  logic [24:0] normal;
  logic [11:0] below_near;
  logic [2:0] below_normal;
  logic invert;

  assign {near, below_near} = window_q << {fours_q, 2'b0};
  assign ones = flags_q.to_integer ? '0 : leading(near[27:25] ^ {3{negative_q}});
  assign {normal, below_normal} = near << ones;
  assign invert = negative_q && !flags_q.to_integer;

  // Whether to add 1, for each case of what lies below the mantissa: nothing, less than half, half
  // with an even mantissa, half with an odd one, and more than half. An integer is cut downwards.
  localparam logic [4:0] NEVER = 5'b00000, IF_INEXACT = 5'b01111, FROM_HALF = 5'b00111;
  localparam logic [4:0] TO_EVEN = 5'b00011, PAST_HALF = 5'b00001, INVERTED_TO_EVEN = 5'b11010;
  logic [4:0] rule, rule_q;

  always_comb
    if (!flags_q.to_integer) rule = negative_q ? INVERTED_TO_EVEN : TO_EVEN;
    else if (flags_q.fn == FN_FTOI_EVEN[3:0]) rule = TO_EVEN;
    else if (flags_q.fn == FN_FTOI_AWAY[3:0]) rule = negative_q ? PAST_HALF : FROM_HALF;
    else if (flags_q.fn == FN_FTOI_DOWN[3:0]) rule = NEVER;
    else rule = negative_q || flags_q.fn == FN_FTOI_UP[3:0] ? IF_INEXACT : NEVER;

  logic [23:0] mantissa_q;
  logic [7:0] integer_top2_q;
  logic guard_q, sticky2_q, negative2_q, zero2_q;
  exponent_t exponent2_q;
  flags_t flags2_q;

  always_ff @(posedge clk_i) begin
    mantissa_q <= normal[24:1] ^ {24{invert}};
    guard_q <= normal[0];
    rule_q <= rule;
    sticky2_q <= sticky_q || below_near != '0 || below_normal != '0;
    exponent2_q <= exponent_q - 10'({sixteens_q, fours_q, ones});
    integer_top2_q <= integer_top_q;
    negative2_q <= negative_q;
    zero2_q <= zero_q;
    flags2_q <= flags_q;
  end

  // ---- 3: round, and deal with the special cases ----

  logic sign, round_up, less, equal, accepted;
  word_t rounded;

  assign sign = flags2_q.infinite ? flags2_q.infinite_sign : flags2_q.sign ^ negative2_q;

  assign round_up = !guard_q ? (sticky2_q ? rule_q[3] : rule_q[4]) :
      sticky2_q ? rule_q[0] : mantissa_q[0] ? rule_q[1] : rule_q[2];

  // A carry out of the fraction runs on into the exponent, and from 254 gives infinity.
  assign rounded = 32'(round_up) + (flags2_q.to_integer ?
      {integer_top2_q, mantissa_q} : {sign, exponent2_q[7:0], mantissa_q[22:0]});

  assign equal = flags2_q.infinite ? flags2_q.opposed : zero2_q;
  assign less = sign;
  assign accepted = flags2_q.fn[flags2_q.nan ? 3 : equal ? 0 : less ? 2 : 1];

  always_ff @(posedge clk_i)
    if (flags2_q.compare) result_o <= 32'(accepted);
    else if (flags2_q.to_integer) begin
      if (flags2_q.nan) result_o <= '0;
      else if (flags2_q.infinite) result_o <= {sign == flags2_q.is_signed, {31{!sign}}};
      else result_o <= rounded;
    end else if (flags2_q.nan || flags2_q.opposed) result_o <= ISA_NAN;
    else if (flags2_q.infinite) result_o <= {sign, 8'hff, 23'b0};
    else if (zero2_q) result_o <= {flags2_q.zero_sign, 31'b0};
    else if (exponent2_q >= 255) result_o <= {sign, 8'hff, 23'b0};
    else if (exponent2_q < 0 || (exponent2_q == 0 && !rounded[23])) result_o <= {sign, 31'b0};
    else result_o <= rounded;
endmodule

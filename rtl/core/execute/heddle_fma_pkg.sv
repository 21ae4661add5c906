// What the two halves of the FMA unit pass between them.
//
// The exact sum a * b + c is a 76-bit two's complement number:
//
//   75    74 .. 51        50 49   48 .. 1   0
//   sign  c, at its highest  0 0   product   set if bits of c fell off the end
//
// c is shifted right from there until it lines up with the product. If c is so large that it would
// have to move left, it stays: the product is then below c's last bit either way, and only affects
// the rounding.
package heddle_fma_pkg;
  localparam int SUM_BITS = 76;
  // For a conversion to an integer, the place of the units bit.
  localparam int UNITS_BIT = 35;

  typedef logic signed [9:0] exponent_t;  // Biased, with room for overflow and underflow

  // What the first stage finds out about the operands, for the last stage's special cases.
  typedef struct packed {
    logic       to_integer;
    logic       compare;
    logic       is_signed;
    logic [3:0] fn;
    logic       nan;
    logic       infinite;  // Or out of the integer's range
    logic       infinite_sign;
    logic       opposed;   // Infinities of opposite signs meet
    logic       sign;      // Of a positive sum
    logic       zero_sign;
  } flags_t;
endpackage

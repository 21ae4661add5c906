// Models of the ECP5 cells that synthesis infers and Yosys has no behaviour for. A mode that they
// do not cover is an error.
// verilator lint_off DECLFILENAME

`define BITS14(p) p``13, p``12, p``11, p``10, p``9, p``8, p``7, p``6, p``5, p``4, p``3, p``2, p``1, p``0
`define BITS18(p) p``17, p``16, p``15, p``14, `BITS14(p)
`define BITS36(p) p``35, p``34, p``33, p``32, p``31, p``30, p``29, p``28, p``27, p``26, p``25, p``24, \
    p``23, p``22, p``21, p``20, p``19, p``18, `BITS18(p)

// Without registers, as no parameter is accepted.
module MULT18X18D (
    input  logic `BITS18(A), `BITS18(B), `BITS18(C), SIGNEDA, SIGNEDB, SOURCEA, SOURCEB,
    output logic `BITS36(P)
);
  assign {`BITS36(P)} = {{18{SIGNEDA && A17}}, `BITS18(A)} * {{18{SIGNEDB && B17}}, `BITS18(B)};
endmodule

// 2048 bytes of 9 bits. The narrow widths leave the ninth bit out, and a width of 36 makes A a
// write port and B a read port that borrow each other's data pins.
module DP16KD #(
    parameter int DATA_WIDTH_A = 18, DATA_WIDTH_B = 18,
    parameter REGMODE_A = "", REGMODE_B = "", WRITEMODE_A = "", WRITEMODE_B = "", CLKAMUX = "",
    parameter CLKBMUX = "", CSDECODE_A = "", CSDECODE_B = "", RESETMODE = "", GSR = "",
    parameter ASYNC_RESET_RELEASE = ""
) (
    input  logic CLKA, CEA, OCEA, WEA, RSTA, CSA0, CSA1, CSA2, `BITS14(ADA), `BITS18(DIA),
    input  logic CLKB, CEB, OCEB, WEB, RSTB, CSB0, CSB1, CSB2, `BITS14(ADB), `BITS18(DIB),
    output logic `BITS18(DOA), `BITS18(DOB)
);
  localparam int WIDER = DATA_WIDTH_A > DATA_WIDTH_B ? DATA_WIDTH_A : DATA_WIDTH_B;

  if ((WIDER == 36 && DATA_WIDTH_A != DATA_WIDTH_B) || REGMODE_A != "NOREG" ||
      REGMODE_B != "NOREG" || CLKAMUX != "CLKA" || CLKBMUX != "CLKB" || CSDECODE_A != "0b000" ||
      CSDECODE_B != "0b000") begin : g_bad
    $error("the model of DP16KD lacks this mode");
  end

  logic [8:0] memory[2048];
  logic [35:0] a_q, b_q;

  function automatic int bytes(int width);
    return (width + 8) / 9;
  endfunction

  function automatic logic [10:0] place(int width, logic [10:0] address, int n);
    return address & ~11'(bytes(width) - 1) | 11'(n);
  endfunction

  function automatic logic [35:0] read(int width, logic [13:0] address);
    logic [35:0] data = '0;
    for (int n = 0; n < bytes(width); n++) data[9*n+:9] = memory[place(width, address[13:3], n)];
    return width < 9 ? data >> (address[2:0] & ~3'(width - 1)) : data;
  endfunction

  // In the wide modes, the low address pins enable the bytes.
  function automatic logic [3:0] enables(int width, logic [3:0] pins);
    return width <= 9 ? 4'b1 : pins & ~(4'hf << bytes(width));
  endfunction

  function automatic void write(int width, logic [13:0] address, logic [35:0] data);
    logic [3:0] enabled = enables(width, address[3:0]);
    if (width < 9)
      for (int n = 0; n < width; n++)
        memory[address[13:3]][{1'b0, address[2:0]&~3'(width-1)|3'(n)}] = data[n];
    else
      for (int n = 0; n < bytes(width); n++)
        if (enabled[n]) memory[place(width, address[13:3], n)] = data[9*n+:9];
  endfunction

  logic [13:0] a, b;
  logic a_writes, b_writes, collide;

  assign {a, b} = {`BITS14(ADA), `BITS14(ADB)};
  assign a_writes = CEA && WEA && enables(DATA_WIDTH_A, a[3:0]) != '0;
  assign b_writes = CEB && WEB && enables(DATA_WIDTH_B, b[3:0]) != '0;
  assign collide = (a ^ b) < 14'(WIDER < 9 ? WIDER : 8 * bytes(WIDER));

  // Both ports have the one clock. A port that reads what the other writes gets wrong bits.
  always @(posedge CLKA) begin
    if (CEA) a_q <= RSTA ? '0 : read(DATA_WIDTH_A, a) ^ {36{collide && b_writes}};
    if (CEB) b_q <= RSTB ? '0 : read(DATA_WIDTH_B, b) ^ {36{collide && a_writes}};
    if (a_writes) write(DATA_WIDTH_A, a, {`BITS18(DIB), `BITS18(DIA)});
    if (b_writes) write(DATA_WIDTH_B, b, 36'({`BITS18(DIB)}));
  end

  assign {`BITS18(DOB), `BITS18(DOA)} = WIDER == 36 ? b_q : {b_q[17:0], a_q[17:0]};
endmodule

module TRELLIS_IO #(
    parameter DIR = "BIDIR"
) (
    input logic I, T, output logic O, inout wire B
);
  BB same (.*);
endmodule

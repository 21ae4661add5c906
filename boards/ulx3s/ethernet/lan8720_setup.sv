// Makes a LAN8720 negotiate 100 Mbit/s with full duplex, whatever its straps said at power-up, and
// then watches its link. A PHY that is already set up is left alone, so loading the FPGA keeps the link.
module lan8720_setup (
    input  logic clk_i,
    input  logic rst_i,
    output logic cable_o,

    output logic mdc_o,
    output logic mdio_o,
    output logic drive_o,
    input  logic mdio_i
);
  localparam logic [4:0] CONTROL = 0, STATUS = 1, ADVERTISED = 4, SPECIAL_MODES = 18;
  localparam logic [15:0] SOFT_RESET = 16'h8000, NEGOTIATE_ANEW = 16'h1200, LINK_UP = 16'h0004;
  localparam logic [15:0] FULL_DUPLEX_100 = 16'h0101, ALL_MODES = 16'h40e0;

  typedef enum logic [2:0] {CHECK, WATCH, SET_MODE, RESET, AWAIT, ADVERTISE, NEGOTIATE} step_e;

  step_e step_q;
  logic phy_q;  // One strap makes the address 0 or 1
  logic write, done, answered;
  logic [4:0] register;
  logic [15:0] written, read;

  always_comb
    case (step_q)
      CHECK: {write, register, written} = {1'b0, ADVERTISED, 16'b0};
      WATCH: {write, register, written} = {1'b0, STATUS, 16'b0};
      SET_MODE: {write, register, written} = {1'b1, SPECIAL_MODES, ALL_MODES | 16'(phy_q)};
      RESET: {write, register, written} = {1'b1, CONTROL, SOFT_RESET};
      AWAIT: {write, register, written} = {1'b0, CONTROL, 16'b0};
      ADVERTISE: {write, register, written} = {1'b1, ADVERTISED, FULL_DUPLEX_100};
      default: {write, register, written} = {1'b1, CONTROL, NEGOTIATE_ANEW};
    endcase

  mdio bus (
      .*,
      .write_i(write),
      .phy_i(5'(phy_q)),
      .register_i(register),
      .data_i(written),
      .done_o(done),
      .answered_o(answered),
      .data_o(read)
  );

  always_ff @(posedge clk_i) begin
    if (done) begin
      case (step_q)
        CHECK:
        if (!answered) phy_q <= !phy_q;
        else step_q <= read[8:0] == FULL_DUPLEX_100[8:0] ? WATCH : SET_MODE;
        SET_MODE: step_q <= RESET;
        RESET: step_q <= AWAIT;
        // A PHY that does not answer reads as ones, and so as still in its reset.
        AWAIT: if ((read & SOFT_RESET) == '0) step_q <= ADVERTISE;
        ADVERTISE: step_q <= NEGOTIATE;
        default: step_q <= CHECK;
      endcase
      if (step_q != CHECK || !answered) cable_o <= step_q == WATCH && answered && (read & LINK_UP) != '0;
    end
    if (rst_i) {step_q, phy_q, cable_o} <= {CHECK, 2'b0};
  end
endmodule

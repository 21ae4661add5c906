# Proofs need only Yosys, the ABC that comes with it, and the generated packages.
FPGA_TEST_PROGRAMS += $(YOSYS) $(patsubst %,$(GEN)/%/config_pkg.sv,icebreaker tiny ulx3s)

.PHONY: formal
formal: $(YOSYS) $(GEN)/heddle_pkg.sv $(patsubst %,$(GEN)/%/config_pkg.sv,icebreaker tiny ulx3s) ## Prove the queues, the barrier unit and the SDRAM's timing
	@$(MAKE) run-tests SUITES=tests/formal/formal.fpga-suite

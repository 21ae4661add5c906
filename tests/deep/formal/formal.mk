# Proofs need only Yosys, ABC and the generated packages. Most builds of Yosys bring an ABC.
ABC := $(FPGA_TOOLS)/abc
$(ABC): $(YOSYS)
FPGA_TEST_PROGRAMS += $(YOSYS) $(ABC) $(patsubst %,$(GEN)/%/heddle_config_pkg.sv,icebreaker tiny ulx3s)

.PHONY: formal
formal: $(YOSYS) $(ABC) $(GEN)/heddle_pkg.sv $(patsubst %,$(GEN)/%/heddle_config_pkg.sv,icebreaker tiny ulx3s) ## Prove the queues, the barrier unit and the SDRAM's timing
	@$(MAKE) run-tests SUITES=tests/deep/formal/formal.fpga-suite

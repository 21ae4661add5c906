TEST_PACKAGES += chromium gtkwave jq libxml2-utils patch
FPGA_TEST_PROGRAMS += $(addprefix $(BUILD)/fpga-tools/,yosys nextpnr-ecp5)

.PHONY: test-cores
test-cores: all $(BUILD)/tests/system/kernels/kernels ## Test cores of 1 to 32 lanes, and other caches
	@$(MAKE) run-tests SUITES=tests/system/profile/cores.long-suite

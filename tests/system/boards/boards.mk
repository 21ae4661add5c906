# Tests of whole boards and of what synthesis makes of them.
BOARD_PROBE := $(BUILD)/tests/system/boards/probe
TEST_PROGRAMS += $(ecp5_PLACER)
TEST_PROGRAMS += $(BOARD_PROBE) $(BUILD)/tests/system/boards/heartbeat $(BOARD_SIMS)/board-template.so
FPGA_TEST_PROGRAMS += $(BOARD_SIMS)/netlist-icebreaker.so
# Routing takes longer than a test may. route.sh finishes these builds, and judges their clocks.
FPGA_TEST_PROGRAMS += $(patsubst %,$(BOARD_BUILD)/%/routed.txt,icebreaker ulx3s-25f)

.PHONY: test-netlist
test-netlist: ## Run kernels on the synthesised netlist of BOARD=name [CONFIG=...] [SDRAM=safe]
ifdef BOARD
test-netlist: all $(BOARD_PROBE) $(USB_EMULATOR) \
    $(patsubst %,$(BOARD_SIMS)/%-$(notdir $(CHOSEN_BUILD)).so,board netlist)
	@$(WITH_HEDDLE) tests/system/boards/compare.sh $(notdir $(CHOSEN_BUILD)) netlist
else
test-netlist:
	$(error test-netlist needs a BOARD, which may be one of: $(BOARDS))
endif

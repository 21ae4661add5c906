# Synthesis, place and route. Each board's folder has a board.mk with its tools and their flags.
BOARDS := $(patsubst boards/%/board.mk,%,$(wildcard boards/*/board.mk))
BOARD_BUILD := $(BUILD)/boards
FPGA_TOOLS := $(BUILD)/fpga-tools
SEED ?= 1

# boards/get-tool makes each of these a script that runs a version that is new enough.
YOSYS := $(FPGA_TOOLS)/yosys
NEXTPNR_ECP5 := $(FPGA_TOOLS)/nextpnr-ecp5
NEXTPNR_ICE40 := $(FPGA_TOOLS)/nextpnr-ice40
ECPPACK := $(FPGA_TOOLS)/ecppack
ICEPACK := $(FPGA_TOOLS)/icepack

$(YOSYS) $(NEXTPNR_ECP5) $(NEXTPNR_ICE40) $(ECPPACK) $(ICEPACK):
	@boards/get-tool $@

config_value = $(shell sed -n 's/.* $(2) = \([0-9]*\);/\1/Ip' $(GEN)/$(1)/config_pkg.sv)
board_sources = $(filter-out sim/%,$(call rtl_sources,$(1))) \
    $(wildcard boards/common/*.sv boards/$(1)/*.sv)

include $(BOARDS:%=boards/%/board.mk)

define board_rules
$(BOARD_BUILD)/$(1)/netlist.json: $(call board_sources,$(1)) $(wildcard boards/$(1)/*.ys boards/$(1)/*.v)
$(BOARD_BUILD)/$(1)/routed.txt: $(wildcard boards/$(1)/pins.*) boards/$(1)/board.mk | $($(1)_TOOLS)
$(BOARD_BUILD)/$(1)/$($(1)_BITSTREAM): $(BOARD_BUILD)/$(1)/routed.txt
	$($(1)_PACK) $$< $$@
$(BUILD)/lint/board-$(1): $(call board_sources,$(1))
	@echo verilator --lint-only boards/$(1)
	@verilator --lint-only -Wall --top-module top $$^
	$$(STAMP)
lint-rtl: $(BUILD)/lint/board-$(1)
endef
$(foreach board,$(BOARDS),$(eval $(call board_rules,$(board))))

$(BOARD_BUILD)/%/netlist.json: | $(YOSYS)
	@mkdir -p $(@D)
	@echo "Synthesising $*; the log is $(@D)/yosys.log"
	@$(YOSYS) -q -l $(@D)/yosys.log -p 'read_slang --top top --unroll-limit 20000 $(filter %.sv,$^)' \
	    -p 'script boards/$*/synthesis.ys; write_json $@'

# nextpnr runs in the board's build folder, because the static placer of version 0.7 leaves a
# thousand CSV files where it runs. It fails when the routed design misses its clock.
$(BOARD_BUILD)/%/routed.txt: $(BOARD_BUILD)/%/netlist.json
	cp boards/$*/pins.* $(@D)
	cd $(@D) && trap 'rm -f out_*.csv' EXIT && '$(abspath $(firstword $($*_TOOLS)))' $($*_FLAGS) \
	    --freq $(call config_value,$*,clock_mhz) --seed $(SEED) --json $(<F) \
	    --report nextpnr.json --log nextpnr.log

$(BOARD_BUILD)/%/report.json: $(BOARD_BUILD)/%/routed.txt boards/report.jq
	@.ci/install-packages jq
	@jq -f boards/report.jq --arg luts $($*_LUTS) --argjson seed $(SEED) \
	    $(foreach key,clock_mhz lanes warps,--argjson $(key) $(call config_value,$*,$(key))) \
	    --arg yosys "$$($(YOSYS) -V)" --arg nextpnr "$$($(firstword $($*_TOOLS)) --version 2>&1)" \
	    $(@D)/nextpnr.json > $@
	@cat $@

CHOSEN_BOARDS := $(or $(BOARD),$(BOARDS))

.PHONY: bitstream
bitstream: ## Place and route every board, or BOARD=name, into build/boards
ifneq ($(filter-out $(BOARDS),$(CHOSEN_BOARDS)),)
	$(error There is no board $(BOARD). BOARD may be one of: $(BOARDS))
else
bitstream: $(foreach board,$(CHOSEN_BOARDS),$(addprefix $(BOARD_BUILD)/$(board)/,$($(board)_BITSTREAM) report.json))
endif

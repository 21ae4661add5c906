# $(call design_sources,CONFIGURATION): the core's files, packages first.
RTL_FILES := $(sort $(wildcard rtl/*.sv)) $(sort $(wildcard rtl/*/*.sv)) $(sort $(wildcard rtl/*/*/*.sv))
design_sources = $(GEN)/heddle_pkg.sv $(GEN)/$(1)/heddle_config_pkg.sv $(filter %_pkg.sv,$(RTL_FILES)) \
    $(filter-out %_pkg.sv,$(RTL_FILES))

# ---- The core as one file of plain Verilog ----

VERILOG := $(BUILD)/verilog
core_sources = $(filter $(GEN)/% rtl/common/% rtl/core/%,$(call design_sources,$(1)))

.PHONY: verilog
verilog: $(VERILOG)/$(or $(CONFIG_NAME),ulx3s)/heddle_core.v ## Write the core as one Verilog-2005 file [CONFIG=name or file]
	cp $< $(VERILOG)/heddle_core.v

# Yosys writes the reason of a refusal only to its log.
$(VERILOG)/%/heddle_core.v: $(call core_sources,%) rtl/verilog.ys | $(BUILD)/fpga-tools/yosys
	@mkdir -p $(@D)
	@echo "Writing the core of $* as Verilog; the log is $(@D)/yosys.log"
	@$(YOSYS) -q -w . -l $(@D)/yosys.log \
	    -p 'read_slang --threads 1 --top heddle_core --unroll-limit 20000 --ignore-assertions $(filter %.sv,$^)' \
	    -p 'script rtl/verilog.ys; write_verilog $@' || \
	    { grep ': error: ' $(@D)/yosys.log >&2; exit 1; }

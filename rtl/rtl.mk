# $(call design_sources,CONFIGURATION): the core's files, packages first.
RTL_FILES := $(sort $(wildcard rtl/*.sv)) $(sort $(wildcard rtl/*/*.sv)) $(sort $(wildcard rtl/*/*/*.sv))
design_sources = $(GEN)/heddle_pkg.sv $(GEN)/$(1)/heddle_config_pkg.sv $(filter %_pkg.sv,$(RTL_FILES)) \
    $(filter-out %_pkg.sv,$(RTL_FILES))

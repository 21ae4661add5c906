# Tests of single RTL modules. tests/unit/rtl/NAME.c drives the Verilated NAME_top.sv through NAME_unit.cpp.
RTL_UNITS := fast_sdram fpu uart
RTL_TESTS := $(BUILD)/tests/unit/rtl
TEST_PROGRAMS += $(RTL_UNITS:%=$(RTL_TESTS)/%) $(RTL_TESTS)/units

unit_sources = $(call design_sources,ulx3s) $(wildcard boards/common/*.sv) \
    $($(1)_SOURCES) tests/unit/rtl/$(1)_top.sv
fast_sdram_SOURCES := sim/board/board_pkg.sv sim/board/ecp5/primitives.sv sim/board/ulx3s/sdram_chip.sv \
    boards/ulx3s/sdram_pll.sv boards/ulx3s/sdram_pads.sv
unit_flags = $(VERILATED_CXXFLAGS) -O2 -I. -I$(GEN) -isystem $(VERILATED)/unit-$(1)

$(foreach unit,$(RTL_UNITS),$(eval $(VERILATED)/unit-$(unit)/model.o: $(call unit_sources,$(unit))))
$(VERILATED)/unit-%/model.o: tests/unit/rtl/%_top.sv
	@mkdir -p $(@D) && rm -f $(@D)/V*
	@echo verilator $*_top
	@verilator --cc -Wall -Wno-UNUSEDPARAM -O3 --top-module $*_top --Mdir $(@D) $(call unit_sources,$*)
	@cd $(@D) && printf '#include "%s"\n' V*.cpp > model.cpp
	$(CXX) $(VERILATED_CXXFLAGS) -O2 -w -c $(@D)/model.cpp -o $@

$(VERILATED)/unit-%/unit.o: tests/unit/rtl/%_unit.cpp tests/unit/rtl/%_unit.h $(VERILATED)/unit-%/model.o
	$(CXX) $(call unit_flags,$*) -Wall -Wextra -Werror -c $< -o $@

$(BUILD)/lint/tests/unit/rtl/%_unit.cpp.tidy: tests/unit/rtl/%_unit.cpp $(VERILATED)/unit-%/unit.o .clang-tidy
	$(call tidy,$(call unit_flags,$*))

$(foreach unit,$(RTL_UNITS),$(eval $(RTL_TESTS)/$(unit): $(VERILATED)/unit-$(unit)/model.o \
    $(VERILATED)/unit-$(unit)/unit.o $(PLAIN_RUNTIME)))
$(RTL_UNITS:%=$(RTL_TESTS)/%): TEST_LIBS += -lstdc++
$(RTL_TESTS)/fast_sdram: $(call sim_objects,failure harness/sdram)
$(RTL_TESTS)/fpu: $(BUILD)/obj/tests/unit/sim/reference.o

# The testbenches tests/unit/rtl/*_tb.sv check themselves, and share one simulator. They are programs, with
# blocking assignments and integers of any width. They run so briefly that optimising does not pay.
UNIT_BENCHES := tests/unit/rtl/unit_pkg.sv $(wildcard tests/unit/rtl/*_tb.sv) tests/unit/rtl/units_top.sv

$(VERILATED)/unit-units/model.o: $(call core_sources,ulx3s) $(UNIT_BENCHES)
	@mkdir -p $(@D) && rm -f $(@D)/V*
	@echo verilator units_top
	@verilator --cc --unroll-count 16 -Wno-WIDTH --top-module units_top --Mdir $(@D) $^
	@cd $(@D) && printf '#include "%s"\n' V*.cpp > model.cpp
	$(CXX) $(VERILATED_CXXFLAGS) -O0 -w -c $(@D)/model.cpp -o $@

$(VERILATED)/unit-units/unit.o: tests/unit/rtl/units_unit.cpp $(VERILATED)/unit-units/model.o
	$(CXX) $(call unit_flags,units) -Wall -Wextra -Werror -c $< -o $@

$(RTL_TESTS)/units: $(VERILATED)/unit-units/model.o $(VERILATED)/unit-units/unit.o $(PLAIN_RUNTIME)
	@mkdir -p $(@D)
	$(CXX) $(EXTRA_CFLAGS) $^ -pthread -o $@.tmp && $(RENAME)

# core_block.sh runs these under Icarus Verilog.
TEST_PACKAGES += iverilog
FPGA_TEST_PROGRAMS += $(patsubst %,$(VERILOG)/%/heddle_core.v,tiny icebreaker)

SIM_TESTS := $(BUILD)/tests/unit/sim
sim_test_objects = $(patsubst %,$(BUILD)/obj/tests/unit/sim/%.o,$(1))

# These take `model` or `rtl` and a configuration file.
SIM_RIG_TESTS := $(addprefix $(SIM_TESTS)/,counters execution faults harness instructions link \
    model races speed)
SIM_UNIT_TESTS := $(addprefix $(SIM_TESTS)/,config float_rules lockstep missing_case sdram)
TEST_PROGRAMS += $(SIM_RIG_TESTS) $(SIM_UNIT_TESTS) $(PLUGINS)/rtl-tiny.so

$(SIM_RIG_TESTS) $(SIM_UNIT_TESTS): TEST_LIBS += $(CONFIG_LIBS) -lz
$(SIM_RIG_TESTS): $(call sim_test_objects,assembler rig) $(BUILD)/obj/hw/frame.o $(BUILD)/obj/hw/decode.o $(CONFIG_OBJECT)
$(SIM_TESTS)/config: $(CONFIG_OBJECT)
$(SIM_TESTS)/float_rules $(SIM_TESTS)/instructions: $(call sim_test_objects,reference)
$(SIM_TESTS)/lockstep: $(call sim_test_objects,assembler) $(BOARD_OBJECTS)
$(SIM_TESTS)/missing_case: $(call sim_test_objects,assembler) $(CORE_OBJECTS)
$(SIM_TESTS)/sdram: $(call sim_objects,failure harness/sdram)

.PHONY: sim-speed
sim-speed: model rtl $(SIM_TESTS)/speed ## Measure how fast the simulators run
	@for config in $(RTL_CONFIGS:%=hw/configs/%.ini); do \
	    $(SIM_TESTS)/speed model $$config && $(SIM_TESTS)/speed rtl $$config || exit; done

TEST_PROGRAMS += $(BUILD)/tests/unit/host/isolation

$(BUILD)/tests/unit/host/isolation: $(BUILD)/obj/tests/unit/host/fixture.o

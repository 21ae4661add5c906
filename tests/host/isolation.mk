TEST_PROGRAMS += $(BUILD)/tests/host/isolation

$(BUILD)/tests/host/isolation: $(BUILD)/obj/tests/host/fixture.o

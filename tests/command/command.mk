TEST_PROGRAMS += $(BUILD)/tests/command/leaver

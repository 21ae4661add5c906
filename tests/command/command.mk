TEST_PROGRAMS += $(BUILD)/tests/command/leaver
TEST_PACKAGES += python3-numpy python3-pil

TEST_PROGRAMS += $(BUILD)/tests/system/command/leaver
TEST_PACKAGES += python3-numpy python3-pil

ethernet_tests = $(addprefix $(BUILD)/tests/system/ethernet/,$(1))

ETHERNET_TESTS := $(call ethernet_tests,fallback keys times) $(BUILD)/tests/system/usb/commands \
    $(USB_EMULATOR) $(BOARD_SIMS)/board-$(ETHERNET_BOARD).so
TEST_PROGRAMS += $(ETHERNET_TESTS)

$(call ethernet_tests,fallback keys): $(HOST_CORE)
$(call ethernet_tests,fallback keys): TEST_LIBS += $(HOST_LIBS)

.PHONY: test-ethernet
test-ethernet: all $(ETHERNET_TESTS) $(BOARD_SIMS)/board-colorlight-i9.so $(BUILD)/tests/system/kernels/kernels ## Run the longer tests of Ethernet, which take minutes
	@$(MAKE) run-tests SUITES=tests/system/ethernet/ethernet.long-suite TIME_LIMIT=3600

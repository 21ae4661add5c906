usb_tests = $(addprefix $(BUILD)/tests/system/usb/,$(1))

USB_TESTS := $(call usb_tests,chip commands leftovers processes serial_board foreign_bitstream.so traffic transport) \
    $(USB_EMULATOR) $(BOARD_SIMS)/board-icebreaker.so $(BOARD_SIMS)/board-ulx3s-25f.so
TEST_PROGRAMS += $(USB_TESTS)
TEST_PACKAGES += openfpgaloader

$(call usb_tests,leftovers serial_board transport): $(HOST_CORE)
$(call usb_tests,chip leftovers serial_board transport): TEST_LIBS += $(HOST_LIBS)

$(call usb_tests,foreign_bitstream.so): $(BUILD)/obj/tests/system/usb/foreign_bitstream.o
	@mkdir -p $(@D)
	$(CC) -shared $(EXTRA_CFLAGS) $< -o $@

.PHONY: usb-tests test-ulx3s-usb
usb-tests: $(USB_TESTS)

test-ulx3s-usb: all $(USB_TESTS) $(BOARD_SIMS)/board-ulx3s.so $(BUILD)/tests/system/kernels/kernels ## Run the USB tests on the whole ULX3S 85F, which takes minutes
	@$(MAKE) run-tests SUITES=tests/system/usb/ulx3s.long-suite TIME_LIMIT=3600

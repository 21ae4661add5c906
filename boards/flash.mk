# Loading a board, and the udev rules that let a user do so.
UDEV_RULES := $(BUILD)/share/heddle/70-heddle.rules
PRODUCTS += $(UDEV_RULES)

$(UDEV_RULES): boards/70-heddle.rules
	@mkdir -p $(@D)
	cp $< $@

is_set = $(filter-out 0 n no,$(1))

# The board and its chip are checked first, since a bitstream takes minutes.
.PHONY: flash
flash: ## Build BOARD's bitstream and load it; PERMANENT=1 writes a ULX3S's flash, YES=1 does not ask
	$(if $(BOARD),,$(error make flash needs a BOARD, which may be one of: $(BOARDS)))
	@.ci/install-packages $(sort $(PACKAGES)) openfpgaloader
	@$(MAKE) -j$(JOBS) $(BUILD)/bin/heddle $(UDEV_RULES)
	@$(BUILD)/bin/heddle flash --chip $(patsubst --%,%,$(firstword $($(BOARD)_CHIP)))
	@$(MAKE) -j$(JOBS) all
	@$(MAKE) bitstream
	$(BUILD)/bin/heddle flash $(if $(call is_set,$(PERMANENT)),--permanent) \
	    $(if $(call is_set,$(YES)),--yes) $(BITSTREAM)

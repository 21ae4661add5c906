# Loading a board, and the udev rules that let a user do so.
UDEV_RULES := $(BUILD)/share/heddle/70-heddle.rules
PRODUCTS += $(UDEV_RULES)

$(UDEV_RULES): boards/70-heddle.rules
	@mkdir -p $(@D)
	cp $< $@

is_set = $(filter-out 0 n no,$(1))

# Whatever can be refused comes before the steps that take minutes: the chip, then the tools and the
# configuration.
.PHONY: flash
flash: ## Build BOARD's bitstream and load it; PERMANENT=1 writes a ULX3S's flash, YES=1 does not ask
	$(if $(BOARD),,$(error make flash needs a BOARD, which may be one of: $(BOARDS)))
	@.ci/install-packages $(sort $(PACKAGES)) openfpgaloader
	@$(MAKE) -j$(JOBS) $(BUILD)/bin/heddle $(UDEV_RULES)
	@$(BUILD)/bin/heddle flash --chip $(patsubst --%,%,$(firstword $($(BOARD)_CHIP)))
	@$(MAKE) bitstream
	@$(MAKE) -j$(JOBS) all
	$(BUILD)/bin/heddle flash $(if $(call is_set,$(PERMANENT)),--permanent) \
	    $(if $(call is_set,$(YES)),--yes) $(BITSTREAM)

# `make bench-links`. Each link leaves its rates in $(LINK_RESULTS)/NAME.json.
LINK_RATES := $(BUILD)/tests/bench/links/rates
LINK_RESULTS := $(BUILD)/bench/links
LINKS := uart ethernet-100
INTEGER_BENCHMARKS := igemm copy transpose reduce scan histogram sort convolve sha256
TEST_PROGRAMS += $(LINK_RATES)

$(LINK_RATES): $(HOST_CORE)
$(LINK_RATES): TEST_LIBS += $(HOST_LIBS) -lcjson

# $(1) is the link, $(2) its board, $(3) the emulator's options and $(4) the bytes to move each way.
define simulate_link
$(LINK_RESULTS)/$(1).json: $(LINK_RATES) $(USB_EMULATOR) $(BOARD_SIMS)/board-$(2).so
	@mkdir -p $$(@D)
	$(USB_EMULATOR) --board $(2) $(3) -- $(LINK_RATES) $(1) $(4) > $$@ || { cat $$@; exit 1; }
endef

# The serial line sets its own pace, so a small core will do. Both ends keep its nominal rate.
$(eval $(call simulate_link,uart,$(ETHERNET_BOARD),--baud-error 0,32768))
$(eval $(call simulate_link,ethernet-100,ulx3s,--ethernet,131072))

$(LINK_RESULTS)/kernels.json: $(BENCH) $(HOST_LIBRARY) $(PLUGINS)/rtl-ulx3s.so $(PEER)/ulx3s/peer.so \
    $(INTEGER_BENCHMARKS:%=$(PEER)/%.bin) $(BUILD)/bin/heddle-cc | $(HOST_PRODUCTS) $(INSTALLED_CONFIGS)
	@mkdir -p $(@D)
	@$(WITH_HEDDLE) HEDDLE_DEVICE=rtl:ulx3s $(BENCH) -o $@ -p $(PEER)/ulx3s $(INTEGER_BENCHMARKS)

.PHONY: bench-links
bench-links: ## Simulate each link's transfers, and write build/bench/links.json
bench-links: $(LINK_RESULTS)/kernels.json $(LINKS:%=$(LINK_RESULTS)/%.json) | $(FPGA_TOOLS)/jq
	@jq -n -f tests/bench/links/links.jq $^ | tee $(BUILD)/bench/links.json

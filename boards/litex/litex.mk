# LiteX, LiteEth and LiteDRAM, at the versions of requirements.txt, and what is generated with them.
LITEX := $(BUILD)/litex-venv
LITEX_PYTHON := $(LITEX)/bin/python
LITEETH_RMII := $(GEN)/liteeth_rmii.v
TEST_PACKAGES += python3-venv

$(LITEX)/installed: boards/litex/requirements.txt
	@echo "Installing LiteX in $(LITEX) with pip"
	@python3 -c 'import ensurepip' 2> /dev/null || .ci/install-packages python3-venv
	@python3 -m venv $(LITEX)
	@$(LITEX)/bin/pip install --quiet --disable-pip-version-check --no-compile -r $<
	@touch $@

$(LITEETH_RMII): boards/litex/rmii.py $(LITEX)/installed
	@mkdir -p $(@D)
	@$(LITEX_PYTHON) $< $@

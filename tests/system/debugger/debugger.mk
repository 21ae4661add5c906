# The protocol is tested with a client from elsewhere.
TEST_PROGRAMS += $(BUILD)/dap-venv/bin/python

$(BUILD)/dap-venv/bin/python:
	python3 -m venv $(BUILD)/dap-venv
	$@ -m pip install --quiet --no-compile dap-python==0.5.0 || { rm -r $(BUILD)/dap-venv; exit 1; }

# piglit takes 2 GB, so neither `make test` nor CI installs it.
DEVICE ?= model:ulx3s
EVERY ?= 1

.PHONY: conformance
conformance: ## Install Debian's piglit and run its OpenCL tests; DEVICE=, EVERY= and ONLY= choose
	@.ci/install-packages $(sort $(PACKAGES)) piglit
	@$(MAKE) -j$(JOBS) all
	@HEDDLE_DEVICE='$(DEVICE)' tests/deep/conformance/piglit.sh $(BUILD)/conformance '$(EVERY)' "$${ONLY-}"

# The tests again, under sanitizers or with line counts. Each kind of build has a tree of links to the
# sources in $(BUILD), where the suites find a build/ of its own. They share the compiler.
SHARED_PRODUCTS = $(COMPILER) $(COMPILER_LIBRARIES)

# $(call mirrored_make,NAME,products to share,variables and targets)
define mirrored_make
	@mkdir -p $(sort $(dir $(2:$(BUILD)/%=$(BUILD)/$(1)/build/%)))
	@ln -sft $(BUILD)/$(1) $(abspath $(wildcard Makefile .ci README.md $(SOURCE_FOLDERS) rtl))
	@for file in $(2:$(BUILD)/%=%); do ln -sf $(abspath $(BUILD))/$$file $(BUILD)/$(1)/build/$$file; done
	@$(MAKE) -C $(BUILD)/$(1) -j$(JOBS) BUILD=build $(2:$(BUILD)/%=-o build/%) $(3)
endef

# ---- Sanitizers ----

SANITIZED_SUITES := tests/unit/host/host.suite tests/deep/robust/robust.suite tests/system/checks/checks.suite
SANITIZED_SHARED = $(SHARED_PRODUCTS) $(RTL_CONFIGS:%=$(PLUGINS)/rtl-%.so)
SANITIZER_asan := -fsanitize=address,undefined -fno-sanitize-recover=all
SANITIZER_tsan := -fsanitize=thread

.PHONY: sanitize sanitize-asan sanitize-tsan sanitized-tests
sanitize: sanitize-asan sanitize-tsan ## Run the runtime's tests under ASan and UBSan, then under TSan

sanitize-asan sanitize-tsan: sanitize-%: $(SANITIZED_SHARED)
	$(call mirrored_make,$*,$(SANITIZED_SHARED),EXTRA_CFLAGS='-O1 $(SANITIZER_$*)' LDFLAGS='$(SANITIZER_$*)' sanitized-tests)

# command.sh loads the library into programs that have no sanitizer. gcc 12's TSan cannot cope with
# newer kernels' random addresses.
sanitized-tests: export TSAN_OPTIONS := die_after_fork=0 halt_on_error=1 atexit_sleep_ms=0
sanitized-tests: host model $(TEST_RUNNER) $(shell grep -oh 'build/tests/[a-z_/]*' $(SANITIZED_SUITES))
	@grep -hv host/command.sh $(SANITIZED_SUITES) > $(BUILD)/sanitized.suite
	@setarch -R $(MAKE) -j1 run-tests SUITES=$(BUILD)/sanitized.suite

# ---- Coverage ----

# These test what is neither C nor in rtl/, or build their own copies of it, or are only slow.
UNCOUNTED_FOLDERS := bench deep/fuzz deep/random support/runner system/boards system/clients \
    system/examples system/wheel unit/compiler unit/rtl
COVERAGE_FLOOR := 90
# The RTL of ulx3s is left out for its cost, since `tiny` is made of the same modules.
COVERAGE_SHARED = $(SHARED_PRODUCTS) $(PLUGINS)/rtl-ulx3s.so $(filter $(BOARD_SIMS)/%.so,$(TEST_PROGRAMS))
COVERAGE_VARIABLES := EXTRA_VERILATOR_FLAGS=--coverage-line EXTRA_VERILATOR_RUNTIME=verilated_cov \
    EXTRA_CFLAGS='--coverage -DVM_COVERAGE=1 -fprofile-exclude-files=verilat' LDFLAGS=--coverage

.PHONY: coverage counted-tests
coverage: ## Run the tests with line counts, and report the coverage of the RTL and the C
	@.ci/install-packages $(sort $(PACKAGES) $(TEST_PACKAGES)) gcovr
	@$(MAKE) -j$(JOBS) $(COVERAGE_SHARED)
	$(call mirrored_make,coverage,$(COVERAGE_SHARED),$(COVERAGE_VARIABLES) counted-tests)
	@tests/deep/instrumented/coverage.sh $(BUILD)/coverage $(COVERAGE_FLOOR)

counted-tests: export RTL_COVERAGE_FOLDER := $(abspath $(BUILD))/counts
counted-tests: all
	@$(MAKE) $(filter-out $(BUILD)/fuzz/% $(addprefix $(BUILD)/tests/,$(addsuffix /%,$(UNCOUNTED_FOLDERS))),$(TEST_PROGRAMS)) $(TEST_RUNNER) $(COVERAGE_SHARED:%=-o %)
	@rm -rf $(RTL_COVERAGE_FOLDER) && mkdir $(RTL_COVERAGE_FOLDER) && find $(BUILD) -name '*.gcda' -delete
	@grep -hvE 'rtl.*ulx3s|benchmarks.sh' $(filter-out $(addprefix tests/,$(addsuffix /%,$(UNCOUNTED_FOLDERS))),$(SUITES)) > $(BUILD)/counted.suite
	@$(MAKE) run-tests SUITES=$(BUILD)/counted.suite

TEST_PACKAGES += valgrind

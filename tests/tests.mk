# tests/<dir>/<name>.c becomes $(BUILD)/tests/<dir>/<name>. A fragment adds objects to a program as
# prerequisites, and libraries with `$(BUILD)/tests/<dir>/<name>: TEST_LIBS += -lfoo`.
TEST_SUPPORT := $(BUILD)/obj/tests/support/libsupport.a
TEST_RUNNER := $(BUILD)/tests/runner/run
TEST_LIBS := -lOpenCL -lm -pthread
SUITES ?= $(sort $(wildcard tests/*/*.suite $(if $(FPGA),tests/*/*.fpga-suite)))

# Puts Heddle, and only Heddle, behind the ICD loader.
WITH_HEDDLE = OCL_ICD_VENDORS='$(abspath $(BUILD))/etc/OpenCL/vendors'

vpath %.ini tests/configs

PACKAGES += ocl-icd-opencl-dev
TEST_PROGRAMS += $(TEST_RUNNER) $(BUILD)/tests/runner/verdicts
TEST_PROGRAMS += $(patsubst tests/configs/%.ini,$(PLUGINS)/rtl-%.so,$(wildcard tests/configs/*.ini))

$(TEST_SUPPORT): $(patsubst %.c,$(BUILD)/obj/%.o,$(wildcard tests/support/*.c))
	rm -f $@.tmp && $(AR) rcs $@.tmp $^ && $(RENAME)

$(BUILD)/tests/%: $(BUILD)/obj/tests/%.o $(TEST_SUPPORT)
	@mkdir -p $(@D)
	$(CC) $(LDFLAGS) -o $@.tmp $(filter %.o,$^) $(filter %.a,$^) -Wl,--as-needed $(TEST_LIBS)
	@$(RENAME)

include $(wildcard tests/*/*.mk)

.PHONY: run-tests
run-tests: $(TEST_RUNNER) ## Run built tests; SUITES=files or ONLY=text picks some
	@$(WITH_HEDDLE) $(TEST_RUNNER) $(TIME_LIMIT:%=-t %) -k "$${ONLY-}" $(SUITES)

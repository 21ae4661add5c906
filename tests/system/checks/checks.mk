CHECK_TESTS := $(addprefix $(BUILD)/tests/system/checks/,binaries buffers corpus probes)
TEST_PROGRAMS += $(CHECK_TESTS)

$(CHECK_TESTS): $(BUILD)/obj/tests/unit/host/fixture.o

.PHONY: oclgrind
oclgrind: ## Install Debian's Oclgrind, and compare its findings with those of HEDDLE_CHECK
	@.ci/install-packages $(sort $(PACKAGES)) oclgrind
	@$(MAKE) -j$(JOBS) all $(BUILD)/tests/system/checks/corpus
	@$(WITH_HEDDLE) tests/system/checks/oclgrind.sh $(BUILD)/tests/system/checks/corpus

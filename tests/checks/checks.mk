CHECK_TESTS := $(addprefix $(BUILD)/tests/checks/,binaries buffers corpus probes)
TEST_PROGRAMS += $(CHECK_TESTS)

$(CHECK_TESTS): $(BUILD)/obj/tests/host/fixture.o

.PHONY: oclgrind
oclgrind: ## Install Debian's Oclgrind, and compare its findings with those of HEDDLE_CHECK
	@.ci/install-packages $(sort $(PACKAGES)) oclgrind
	@$(MAKE) -j$(JOBS) all $(BUILD)/tests/checks/corpus
	@$(WITH_HEDDLE) tests/checks/oclgrind.sh $(BUILD)/tests/checks/corpus

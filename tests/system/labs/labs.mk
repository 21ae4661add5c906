TEST_PACKAGES += zip unzip

.PHONY: test-labs
test-labs: all area-tools ## Check every lab on its starter, its solution and two wrong answers
	@$(MAKE) run-tests SUITES=tests/system/labs/labs.long-suite TIME_LIMIT=1800

host_tests = $(addprefix $(BUILD)/tests/unit/host/,$(1))

HOST_TESTS := $(call host_tests,buffers cache callbacks devices dispatch process errors events faults groups handles \
    images large limits link planning printf programs \
    scaling shapes transfers)
TEST_PROGRAMS += $(HOST_TESTS)
TEST_PACKAGES += clinfo

$(HOST_TESTS): $(BUILD)/obj/tests/unit/host/fixture.o

# These reach below the API.
$(call host_tests,cache link planning printf): $(HOST_CORE)
$(call host_tests,cache link planning printf): TEST_LIBS += $(HOST_LIBS)

$(call host_tests,programs): TEST_LIBS += -lelf

$(call host_tests,errors): $(HOST_LIBRARY)
$(call host_tests,errors): TEST_LIBS := -L$(BUILD)/lib -lheddle -Wl,-rpath,'$$ORIGIN/../../../lib' -lm

.PHONY: api-speed
api-speed: host model $(call host_tests,scaling) ## Time API calls with 3,000 and 30,000 objects alive
	@$(WITH_HEDDLE) HEDDLE_DEVICE=model:ulx3s $(call host_tests,scaling)

.PHONY: host-tests
host-tests: $(HOST_TESTS)

ROBUST_TESTS := $(addprefix $(BUILD)/tests/robust/,flood hardship)
TEST_PROGRAMS += $(ROBUST_TESTS)

$(ROBUST_TESTS): $(BUILD)/obj/tests/host/fixture.o
$(BUILD)/tests/robust/hardship: $(HOST_CORE)
$(BUILD)/tests/robust/hardship: TEST_LIBS += $(HOST_LIBS)

ROBUST_TESTS := $(addprefix $(BUILD)/tests/robust/,flood exhaustion)
TEST_PROGRAMS += $(ROBUST_TESTS)

$(ROBUST_TESTS): $(BUILD)/obj/tests/host/fixture.o
$(BUILD)/tests/robust/exhaustion: $(HOST_CORE)
$(BUILD)/tests/robust/exhaustion: TEST_LIBS += $(HOST_LIBS)

TEST_PROGRAMS += $(addprefix $(BUILD)/tests/robust/,build_scaling large orphans refusals)
$(addprefix $(BUILD)/tests/robust/,build_scaling large refusals): $(BUILD)/obj/tests/robust/repeat.o
$(BUILD)/tests/robust/refusals: $(BUILD)/obj/tests/compiler/tool.o
$(BUILD)/tests/robust/orphans: $(HOST_CORE)
$(BUILD)/tests/robust/orphans: TEST_LIBS += $(HOST_LIBS)

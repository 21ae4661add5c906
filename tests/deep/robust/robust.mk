ROBUST_TESTS := $(addprefix $(BUILD)/tests/deep/robust/,flood exhaustion)
TEST_PROGRAMS += $(ROBUST_TESTS)

$(ROBUST_TESTS): $(BUILD)/obj/tests/unit/host/fixture.o
$(BUILD)/tests/deep/robust/exhaustion: $(HOST_CORE)
$(BUILD)/tests/deep/robust/exhaustion: TEST_LIBS += $(HOST_LIBS)

TEST_PROGRAMS += $(addprefix $(BUILD)/tests/deep/robust/,build_scaling large orphans refusals)
$(addprefix $(BUILD)/tests/deep/robust/,build_scaling large refusals): $(BUILD)/obj/tests/deep/robust/repeat.o
$(BUILD)/tests/deep/robust/refusals: $(BUILD)/obj/tests/unit/compiler/tool.o
$(BUILD)/tests/deep/robust/orphans: $(HOST_CORE)
$(BUILD)/tests/deep/robust/orphans: TEST_LIBS += $(HOST_LIBS)

TEST_PACKAGES += llvm-19-tools
COMPILER_TESTS := $(BUILD)/tests/unit/compiler
compiler_test_objects = $(patsubst %,$(BUILD)/obj/tests/unit/compiler/%.o,$(1))

OPERATION_TESTS := $(addprefix $(COMPILER_TESTS)/,conversions doubles floats geometry integers maths)
TEST_PROGRAMS += $(OPERATION_TESTS)

$(OPERATION_TESTS): $(call compiler_test_objects,accuracy operands operations)

TOOL_TESTS := $(addprefix $(COMPILER_TESTS)/,assembler driver meaning)
TEST_PROGRAMS += $(TOOL_TESTS) $(addprefix $(COMPILER_TESTS)/,images language rounding tuning uniforms)

$(TOOL_TESTS): $(call compiler_test_objects,tool)
$(COMPILER_TESTS)/assembler: TEST_LIBS += $(CONFIG_LIBS)

TEST_PROGRAMS += $(COMPILER_TESTS)/build_speed

.PHONY: build-speed accuracy
build-speed: compiler host $(COMPILER_TESTS)/build_speed $(BUILD)/tests/deep/robust/build_scaling ## Time small builds, and how large ones scale with CC_OPTIONS
	@rm -rf $(BUILD)/speed-cache
	@$(WITH_HEDDLE) HEDDLE_DEVICE=model:ulx3s HEDDLE_CACHE_DIR=$(BUILD)/speed-cache \
	    $(COMPILER_TESTS)/build_speed
	@$(BUILD)/tests/deep/robust/build_scaling $(CC_OPTIONS)

SAMPLE_FACTOR ?= 10
accuracy: compiler host model $(OPERATION_TESTS) $(COMPILER_TESTS)/rounding ## Check every float built-in on both boards, with more samples
	@for test in doubles floats geometry maths "maths double" rounding; do \
	    $(WITH_HEDDLE) HEDDLE_DEVICE=model:ulx3s SAMPLE_FACTOR=$(SAMPLE_FACTOR) $(COMPILER_TESTS)/$$test || exit; done

COMPILER_TESTS := $(BUILD)/tests/compiler
compiler_test_objects = $(patsubst %,$(BUILD)/obj/tests/compiler/%.o,$(1))

OPERATION_TESTS := $(addprefix $(COMPILER_TESTS)/,conversions floats integers maths)
TEST_PROGRAMS += $(OPERATION_TESTS)

$(OPERATION_TESTS): $(call compiler_test_objects,operands operations)

TOOL_TESTS := $(addprefix $(COMPILER_TESTS)/,assembler code driver)
TEST_PROGRAMS += $(TOOL_TESTS) $(addprefix $(COMPILER_TESTS)/,images language)

$(TOOL_TESTS): $(call compiler_test_objects,tool)
$(COMPILER_TESTS)/assembler: TEST_LIBS += $(CONFIG_LIBS)

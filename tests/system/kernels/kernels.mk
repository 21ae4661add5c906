KERNEL_TESTS := $(BUILD)/tests/system/kernels/kernels
KERNEL_TEST_SOURCES := $(filter-out %/same_bits.c,$(wildcard tests/system/kernels/*.c))

TEST_PROGRAMS += $(KERNEL_TESTS) $(BUILD)/tests/system/kernels/same_bits

$(KERNEL_TESTS): $(KERNEL_TEST_SOURCES:%.c=$(BUILD)/obj/%.o)

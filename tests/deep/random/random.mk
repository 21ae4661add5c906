RANDOM_COMPARE := $(BUILD)/tests/deep/random/compare
SEEDS ?= 0-4999

TEST_PACKAGES += pocl-opencl-icd libxxhash-dev
TEST_PROGRAMS += $(RANDOM_COMPARE)

$(RANDOM_COMPARE): $(patsubst %.c,$(BUILD)/obj/%.o,$(wildcard tests/deep/random/*.c))
$(RANDOM_COMPARE): TEST_LIBS += -lxxhash

COMPARE_SEEDS = $(WITH_HEDDLE) $(RANDOM_COMPARE) --folder $(BUILD)/random --seeds $(SEEDS)

.PHONY: random-kernels
random-kernels: all $(RANDOM_COMPARE) ## Compare 5,000 random kernels, or SEEDS=N-M, with PoCL
	$(COMPARE_SEEDS) model:ulx3s model:icebreaker rtl:icebreaker
	$(COMPARE_SEEDS) --together rtl:ulx3s

BENCH := $(BUILD)/tests/bench/bench

PACKAGES += libcjson-dev
TEST_PROGRAMS += $(BENCH)

$(BENCH): $(patsubst %.c,$(BUILD)/obj/%.o,$(wildcard tests/bench/*.c)) $(CONFIG_OBJECT)
$(BENCH): TEST_LIBS += -lcjson $(CONFIG_LIBS)

.PHONY: bench
bench: all $(BENCH) ## Run the benchmarks, or ONLY=name, and write build/bench/results.json
	@mkdir -p $(BUILD)/bench
	@$(WITH_HEDDLE) $(BENCH) -o $(BUILD)/bench/results.json -- $${ONLY-}

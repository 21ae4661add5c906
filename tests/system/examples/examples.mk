DEMO := $(BUILD)/examples/demo

TEST_PROGRAMS += $(DEMO) $(BUILD)/tests/system/examples/demo_output $(addprefix $(BUILD)/examples/,edges product)

$(BUILD)/examples/product: docs/examples/product.cpp
	@mkdir -p $(@D)
	$(CXX) $(CLIENT_CXXFLAGS) $(LDFLAGS) $< -lOpenCL -o $@.tmp && $(RENAME)

$(BUILD)/lint/docs/examples/%.cpp.tidy: docs/examples/%.cpp .clang-tidy
	$(call tidy,$(CLIENT_CXXFLAGS),$(LLVM_CHECKS))

$(BUILD)/examples/%: $(BUILD)/obj/docs/examples/%.o
	@mkdir -p $(@D)
	$(CC) $(LDFLAGS) $< -lOpenCL -lm -o $@.tmp && $(RENAME)

.PHONY: run-demo
run-demo: $(DEMO) ## Run the built demo, on HEDDLE_DEVICE or the simulated ULX3S
	@$(WITH_HEDDLE) HEDDLE_DEVICE="$${HEDDLE_DEVICE:-rtl:ulx3s}" $(DEMO)

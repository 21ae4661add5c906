# Programs on other people's OpenCL libraries.
CLIENTS := $(BUILD)/tests/clients
CLIENT_PROGRAMS := $(addprefix $(CLIENTS)/,bindings boost_sort clblast)
CLIENT_PACKAGES := libboost-dev libclblast-dev opencl-clhpp-headers python3-mako python3-pyopencl
CLIENT_CXXFLAGS := -std=c++17 -Wall -Wextra -Werror -DCL_TARGET_OPENCL_VERSION=300
TEST_PACKAGES += $(CLIENT_PACKAGES)
TEST_PROGRAMS += $(CLIENT_PROGRAMS)

$(CLIENTS)/clblast: TEST_LIBS += -lclblast

$(CLIENTS)/bindings $(CLIENTS)/boost_sort: $(CLIENTS)/%: tests/clients/%.cpp
	@mkdir -p $(@D)
	$(CXX) $(CLIENT_CXXFLAGS) $(LDFLAGS) $< $(TEST_LIBS) -o $@.tmp && $(RENAME)

$(BUILD)/lint/tests/clients/%.cpp.tidy: tests/clients/%.cpp .clang-tidy
	$(call tidy,$(CLIENT_CXXFLAGS),$(LLVM_CHECKS))

.PHONY: clients
clients: ## Run pyopencl, CLBlast, Boost.Compute and the C++ bindings: large on the model, small on the RTL
	@.ci/install-packages $(sort $(PACKAGES) $(CLIENT_PACKAGES))
	@$(MAKE) -j$(JOBS) all $(CLIENT_PROGRAMS)
	@$(MAKE) run-tests SUITES=tests/clients/clients.long-suite

# The simulator plug-ins.
PACKAGES += zlib1g-dev liblz4-dev verilator
PLUGINS := $(BUILD)/lib/heddle
PRODUCTS += $(PLUGINS)/model.so $(PLUGINS)/model.isa

# The driver compares this copy with hw/isa.ini, and says when a simulator is older.
NOTE_ISA = cp hw/isa.ini $(basename $@).isa

sim_objects = $(patsubst %,$(BUILD)/obj/sim/%.o,$(1))
sim_folder = $(patsubst sim/%.c,%,$(filter-out %/plugin.c,$(wildcard sim/$(1)/*.c)))
CORE_OBJECTS := $(call sim_objects,failure $(call sim_folder,model)) $(CONFIG_OBJECT) \
    $(BUILD)/obj/hw/decode.o
PLUGIN_LDFLAGS := -shared -Wl,--version-script=sim/plugin.map -Wl,-z,defs $(EXTRA_CFLAGS)

$(BUILD)/obj/sim/%.o: private OWN_CFLAGS += -O3 -fno-trapping-math -fno-semantic-interposition

.PHONY: model
model: $(PLUGINS)/model.so

$(PLUGINS)/model.so: $(call sim_objects,model/plugin byte_queue) $(BUILD)/obj/hw/frame.o $(CORE_OBJECTS) \
    hw/isa.ini
	@mkdir -p $(@D)
	$(CC) $(PLUGIN_LDFLAGS) $(CFLAGS) $(LDFLAGS) $(filter %.o,$^) $(CONFIG_LIBS) -lz -lm -o $@.tmp && $(RENAME)
	@$(NOTE_ISA)

# ---- The RTL, through Verilator ----

rtl_sources = $(call design_sources,$(1)) $(sort $(wildcard sim/rtl/*.sv))

VERILATED := $(BUILD)/verilated
VERILATOR_INCLUDE = $(shell verilator --getenv VERILATOR_ROOT)/include
# Warnings are the business of `make lint`. State starts as zeros, or under HEDDLE_STRESS at random.
VERILATOR_FLAGS := --cc -O3 --assert --x-assign 0 --x-initial unique -Wno-fatal \
    -Wno-lint -Wno-style -Werror-USERERROR --output-split 0
ASSERTIONS := -DHEDDLE_ASSERTIONS
PLUGIN_CXXFLAGS := -std=c++17 -fPIC -fvisibility-inlines-hidden -fno-semantic-interposition \
    -fno-stack-protector -DVL_USER_FATAL -DVL_USER_STOP -DVL_USER_FINISH
VERILATED_CXXFLAGS = $(PLUGIN_CXXFLAGS) $(EXTRA_CFLAGS) -isystem $(VERILATOR_INCLUDE) \
    -isystem $(VERILATOR_INCLUDE)/vltstd
compile_cxx = $(CXX) $(1) $(CPPFLAGS) $(CXXFLAGS)
harness_flags = $(VERILATED_CXXFLAGS) -O2 $(WARNINGS) -I. -I$(GEN) -I$(GEN)/$(1) \
    -isystem $(VERILATED)/$(1)

BOARD_OBJECTS := $(call sim_objects,byte_queue $(call sim_folder,harness)) $(CORE_OBJECTS) \
    $(BUILD)/obj/hw/frame.o
VERILATOR_RUNTIME := $(patsubst %,$(VERILATED)/%.o,verilated verilated_threads \
    $(EXTRA_VERILATOR_RUNTIME))
RTL_CONFIGS := icebreaker ulx3s
PRODUCTS += $(RTL_CONFIGS:%=$(PLUGINS)/rtl-%.so)

.PHONY: rtl
rtl: ## Build the RTL simulators, or with CONFIG=file.ini the one for that configuration
rtl: $(patsubst %,$(PLUGINS)/rtl-%.so,$(or $(CONFIG_NAME),$(RTL_CONFIGS)))

# Verilates the top module $(1) from the files $(2). The code that runs each cycle goes in hot.cpp,
# and the rest, not worth optimising, in cold.cpp.
define verilate
	@mkdir -p $(@D) && rm -f $(@D)/V$(1)*
	@echo verilator $(@D)
	@verilator $(VERILATOR_FLAGS) $(EXTRA_VERILATOR_FLAGS) --top-module $(1) --Mdir $(@D) $(2)
	@cd $(@D) && printf '#include "%s"\n' V$(1)*.cpp > all.txt && \
	    grep -v -e __Slow -e __Syms all.txt > hot.cpp && grep -e __Slow -e __Syms all.txt > cold.cpp
endef

.PRECIOUS: $(addprefix $(VERILATED)/%/,hot.cpp cold.cpp hot.o cold.o plugin.o)

$(VERILATED)/%/hot.cpp $(VERILATED)/%/cold.cpp: $(call rtl_sources,%)
	$(call verilate,sim_top,$(ASSERTIONS) $(call rtl_sources,$*))
	@sim/build-rtl.sh --key $(GEN)/heddle_pkg.sv $(GEN)/$*/heddle_config_pkg.sv > $(@D)/design.key

# A cycle is one long function without loops, in which these passes only add spills.
HOT_FLAGS := -O2 -fno-gcse -fno-tree-pre -fno-schedule-insns2

$(VERILATED)/%/hot.o: $(VERILATED)/%/hot.cpp
	$(call compile_cxx,$(VERILATED_CXXFLAGS) $(HOT_FLAGS)) -w -c $< -o $@

$(VERILATED)/%/cold.o: $(VERILATED)/%/cold.cpp
	$(call compile_cxx,$(VERILATED_CXXFLAGS) -O0) -w -c $< -o $@

$(VERILATED)/%/plugin.o: sim/harness/plugin.cpp $(VERILATED)/%/hot.cpp $(GEN)/%/identity.h \
    $(wildcard hw/*.h sim/*.h sim/harness/*.h) $(GEN)/heddle_hw.h
	$(call compile_cxx,$(call harness_flags,$*)) -c $< -o $@

$(VERILATOR_RUNTIME): sim/harness/verilator_output.h
	@mkdir -p $(@D)
	$(call compile_cxx,$(VERILATED_CXXFLAGS) -O1) -w -include $< -c $(VERILATOR_INCLUDE)/$(@F:.o=.cpp) -o $@

# The plug-ins' copy of Verilator's runtime reports errors through their harness; this one does not.
PLAIN_RUNTIME := $(VERILATED)/plain-runtime.o
$(PLAIN_RUNTIME):
	@mkdir -p $(@D)
	printf '#include "%s"\n' verilated.cpp verilated_threads.cpp | \
	    $(CXX) $(filter-out -DVL_USER_%,$(VERILATED_CXXFLAGS)) -w -x c++ -c - -o $@

$(PLUGINS)/rtl-%.so: $(addprefix $(VERILATED)/%/,hot.o cold.o plugin.o) $(VERILATOR_RUNTIME) \
    $(BOARD_OBJECTS) hw/isa.ini
	@mkdir -p $(@D)
	$(CXX) $(PLUGIN_LDFLAGS) $(CFLAGS) $(CXXFLAGS) $(LDFLAGS) $(filter %.o,$^) $(CONFIG_LIBS) -lz \
	    -pthread -o $@.tmp && $(RENAME)
	@$(NOTE_ISA)
	@cp $(VERILATED)/$*/design.key $(@:.so=.key)

# ---- What build-rtl needs to make a simulator on first use, with or without the checkout ----

KIT := $(PLUGINS)/kit
SHARED_SOURCE := $(BUILD)/share/heddle/source
KIT_FILES := $(PLUGINS)/build-rtl $(addprefix $(KIT)/,flags.sh harness.a harness.isa harness.tar generate-config \
    generate-contract) $(addprefix $(SHARED_SOURCE)/,rtl $(CONTRACT))
PRODUCTS += $(KIT_FILES) $(foreach kind,key isa,$(RTL_CONFIGS:%=$(PLUGINS)/rtl-%.$(kind)))

.PHONY: kit
kit: $(KIT_FILES)

$(PLUGINS)/rtl-%.key: $(PLUGINS)/rtl-%.so ;
$(PLUGINS)/%.isa: $(PLUGINS)/%.so ;

$(PLUGINS)/build-rtl: sim/build-rtl.sh
	install -D $< $@

$(KIT)/generate-%: $(BUILD)/tools/generate-%
	install -D $< $@

# An edited core gets no counters or sanitizers, but harness.a may need their libraries.
$(KIT)/flags.sh: sim/sim.mk
	@mkdir -p $(@D)
	@printf '%s="%s"\n' verilator_flags '$(VERILATOR_FLAGS) $(ASSERTIONS)' \
	    cxx_flags '$(PLUGIN_CXXFLAGS)' link_flags '$(PLUGIN_LDFLAGS) $(CONFIG_LIBS)' > $@.tmp && $(RENAME)

$(KIT)/harness.a: $(BOARD_OBJECTS) hw/isa.ini
	@mkdir -p $(@D)
	@rm -f $@.tmp && $(AR) qcsD $@.tmp $(filter %.o,$^) && $(RENAME)
	@$(NOTE_ISA)

$(KIT)/harness.isa: $(KIT)/harness.a ;

$(KIT)/harness.tar: sim/harness/plugin.cpp sim/plugin.map $(GEN)/heddle_hw.h \
    $(wildcard hw/*.h sim/*.h sim/harness/*.h sim/rtl/*.sv)
	@mkdir -p $(@D)
	@tar --mtime=@0 -cf $@.tmp $(filter-out $(GEN)/%,$^) -C $(GEN) heddle_hw.h && $(RENAME)

# Links, so that an edit shows without make. Installing copies what they lead to.
$(addprefix $(SHARED_SOURCE)/,rtl $(CONTRACT)): $(SHARED_SOURCE)/%:
	@mkdir -p $(@D) && ln -sfnr $* $@

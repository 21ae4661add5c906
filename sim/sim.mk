# The simulator plug-ins.
PACKAGES += zlib1g-dev
PLUGINS := $(BUILD)/lib/heddle
PRODUCTS += $(PLUGINS)/model.so

sim_objects = $(patsubst %,$(BUILD)/obj/sim/%.o,$(1))
CORE_OBJECTS := $(call sim_objects,failure $(addprefix model/,arithmetic core decode execute \
    groups memory schedule)) $(CONFIG_OBJECT)
PLUGIN_LDFLAGS := -shared -Wl,--version-script=sim/plugin.map -Wl,-z,defs $(EXTRA_CFLAGS)

$(BUILD)/obj/sim/%.o: private CFLAGS += -O3 -fno-trapping-math -fno-semantic-interposition

.PHONY: model
model: $(PLUGINS)/model.so

$(PLUGINS)/model.so: $(call sim_objects,model/plugin byte_queue frame) $(CORE_OBJECTS)
	@mkdir -p $(@D)
	$(CC) $(PLUGIN_LDFLAGS) $^ $(CONFIG_LIBS) -lz -lm -o $@.tmp && $(RENAME)

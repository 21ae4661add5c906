PACKAGES += opencl-c-headers libelf-dev libxxhash-dev libusb-1.0-0-dev libxml2-dev zlib1g-dev \
    libcjson-dev libdw-dev libedit-dev libcsv-dev libpng-dev jq zip

host_objects = $(patsubst %.c,$(BUILD)/obj/%.o,$(wildcard $(1:%=host/%/*.c) $(1:%=host/%/*/*.c)))

# Everything below the API, which the library, the command and some tests share.
HOST_CORE := $(BUILD)/obj/host/libcore.a
HOST_LIBS := $(CONFIG_LIBS) -lelf -lusb-1.0 -lxxhash -lz -lm -pthread
HOST_LIBRARY := $(BUILD)/lib/libheddle.so
AREA_SCRIPTS := $(wildcard boards/common/*.ys boards/ecp5/*.ys boards/ecp5/*.v)
HOST_SCRIPTS := $(addprefix $(BUILD)/lib/heddle/,area lab new vscode)
COMPLETIONS := $(addprefix $(BUILD)/share/,bash-completion/completions/heddle \
    fish/vendor_completions.d/heddle.fish zsh/site-functions/_heddle)
PYTHON_MODULE := $(patsubst host/%,$(BUILD)/share/heddle/%,$(wildcard host/python/heddle/*.*))
HOST_PRODUCTS := $(HOST_LIBRARY) $(BUILD)/bin/heddle $(BUILD)/etc/OpenCL/vendors/heddle.icd \
    $(patsubst %,$(BUILD)/share/heddle/%.html,profile pipeline) $(BUILD)/lib/heddle/debugger.so \
    $(HOST_SCRIPTS) $(COMPLETIONS) $(PYTHON_MODULE) $(AREA_SCRIPTS:%=$(BUILD)/share/heddle/area/%) \
    $(patsubst host/tools/debugger/%,$(BUILD)/share/heddle/%,$(wildcard host/tools/debugger/vscode/*))
PRODUCTS += $(HOST_PRODUCTS)

# The tools' hooks register themselves. Nothing refers to them, so the archive would not yield them.
HOST_HOOKS := $(patsubst %,$(BUILD)/obj/host/tools/%.o,profiler/recorder debugger/attach)

.PHONY: host
host: $(HOST_PRODUCTS) $(INSTALLED_CONFIGS)

$(HOST_CORE): $(call host_objects,base portable backend program driver tools/profiler) \
    $(CONFIG_OBJECT) $(BUILD)/obj/hw/decode.o $(BUILD)/obj/hw/frame.o
	rm -f $@.tmp && $(AR) rcs $@.tmp $^ && $(RENAME)

# Symbolic: the loader exports the same names. Nodelete: a thread and exit handlers outlive dlclose.
$(HOST_LIBRARY): $(call host_objects,api) $(HOST_HOOKS) $(HOST_CORE) host/exports.map
	@mkdir -p $(@D)
	$(LINK_C) -shared -Wl,--version-script=host/exports.map,-Bsymbolic,-z,nodelete,-z,defs \
	    $(filter-out %.map,$^) $(HOST_LIBS) -o $@.tmp && $(RENAME)

$(BUILD)/obj/host/tools/cli/junit.o $(BUILD)/lint/host/tools/cli/junit.c.tidy: \
    private OWN_CFLAGS += -isystem /usr/include/libxml2

$(BUILD)/bin/heddle: $(call host_objects,tools/cli tools/data) $(HOST_CORE) $(HOST_LIBRARY)
	@mkdir -p $(@D)
	$(LINK_C) $(filter-out %.so,$^) -Wl,--as-needed -L$(BUILD)/lib -lheddle \
	    -Wl,-rpath,'$$ORIGIN/../lib' $(HOST_LIBS) -lcjson -lcsv -lpng -lxml2 -o $@.tmp && $(RENAME)

$(BUILD)/lib/heddle/debugger.so: $(filter-out $(HOST_HOOKS),$(call host_objects,tools/debugger)) \
    $(HOST_CORE) host/tools/debugger/exports.map
	@mkdir -p $(@D)
	$(LINK_C) -shared -Wl,--version-script=$(filter %.map,$^),-z,defs $(filter-out %.map,$^) \
	    $(HOST_LIBS) -ldw -ledit -lcjson -o $@.tmp && $(RENAME)

$(BUILD)/share/heddle/vscode/%: host/tools/debugger/vscode/%
	@mkdir -p $(@D)
	@cp $< $@

$(BUILD)/lib/heddle/area: host/tools/area/area.sh
$(BUILD)/lib/heddle/lab: host/tools/start/lab.sh
$(BUILD)/lib/heddle/new: host/tools/start/new.sh
$(BUILD)/lib/heddle/vscode: host/tools/start/vscode.sh
$(HOST_SCRIPTS):
	install -D $< $@

$(foreach name,bash fish zsh,$(eval \
    $(filter $(BUILD)/share/$(name)%,$(COMPLETIONS)): host/tools/completion/heddle.$(name)))
$(COMPLETIONS):
	@install -D -m 644 $< $@

$(PYTHON_MODULE): $(BUILD)/share/heddle/%: host/%
	@mkdir -p $(@D)
	@cp $< $@

$(BUILD)/share/heddle/area/%: %
	@install -D -m 644 $< $@

.PHONY: area-tools
area-tools: $(addprefix $(BUILD)/fpga-tools/,yosys nextpnr-ecp5 jq) ## Get the tools that `heddle area` needs

# A page is one file, with what the pages share and then its own style and script.
$(BUILD)/share/heddle/%.html: $(addprefix host/tools/profiler/pages/,page.html page.css page.js %.css %.js)
	@mkdir -p $(@D)
	@sed -e 's/@NAME@/$*/' -e '/^@STYLE@$$/{' $(patsubst %,-e 'r %',$(filter %.css,$^)) -e 'd}' \
	    -e '/^@SCRIPT@$$/{' $(patsubst %,-e 'r %',$(filter %.js,$^)) -e 'd}' $< > $@.tmp && $(RENAME)

# The loader needs an absolute path, so the file is checked on every run in case the tree has moved.
.PHONY: host-location
$(BUILD)/etc/OpenCL/vendors/heddle.icd: host-location
	@mkdir -p $(@D)
	@realpath -ms $(HOST_LIBRARY) > $@.tmp && $(RENAME_IF_CHANGED)

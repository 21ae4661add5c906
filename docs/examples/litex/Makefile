# Runs main.c on the SoC of soc.py. HEDDLE is Heddle's source tree, after `make`.
HEDDLE ?= ../../..
CONFIG ?= ulx3s-25f
OUT ?= out
SOC ?= soc.py
FIRMWARE ?= main.c $(OUT)/kernels.c

CORE := $(HEDDLE)/build/litex/$(CONFIG)
PYTHON := $(HEDDLE)/build/litex-venv/bin/python
LITEX = $(wildcard $(HEDDLE)/build/litex-venv/lib/python3*/site-packages/litex/soc)
SIMULATOR := $(OUT)/gateware/obj_dir/Vsim

.DELETE_ON_ERROR:
.PHONY: run
run: $(SIMULATOR) $(OUT)/firmware.bin
	od -An -v -tx4 -w4 $(OUT)/firmware.bin > $(OUT)/gateware/sim_rom.init
	cd $(OUT)/gateware && : | obj_dir/Vsim

$(CORE)/software/heddle.mk:
	$(MAKE) -C $(HEDDLE) litex-core CONFIG=$(CONFIG) SIMULATOR=1

include $(CORE)/software/heddle.mk

$(SIMULATOR): $(SOC) $(CORE)/heddle_litex.py $(CORE)/heddle_core.sv
	mkdir -p $(OUT)
	PYTHONPATH=$(CORE):. $(PYTHON) -B $(SOC) $(OUT) > $(OUT)/soc.log 2>&1 || { tail $(OUT)/soc.log; exit 1; }
	cd $(OUT)/gateware && sh build_sim.sh > build.log 2>&1 || { tail build.log; exit 1; }

$(OUT)/kernels.c: kernels.cl
	mkdir -p $(OUT)
	$(HEDDLE)/build/bin/heddle-cc --board $(CONFIG) $< -o $(OUT)/kernels.bin
	$(HEDDLE)/build/bin/heddle embed $(OUT)/kernels.bin kernels > $@

$(OUT)/firmware.bin: $(FIRMWARE) console.c $(HEDDLE_SOURCES) $(SIMULATOR)
	riscv64-unknown-elf-gcc --specs=picolibc.specs --crt0=hosted -march=rv32im -misa-spec=2.2 -mabi=ilp32 \
	    -O2 -Wall -Werror $(FIRMWARE_FLAGS) -I$(HEDDLE_INCLUDE) -I$(OUT)/software/include \
	    -I$(LITEX)/software/include -I$(LITEX)/cores/cpu/vexriscv \
	    -Wl,--defsym=__flash=0,--defsym=__flash_size=128K,--defsym=__stack_size=16K \
	    -Wl,--defsym=__ram=0x40000000,--defsym=__ram_size=32M \
	    $(filter %.c %.o,$^) $(LITEX)/software/libbase/system.c -lm -o $(@:.bin=.elf)
	riscv64-unknown-elf-objcopy -O binary $(@:.bin=.elf) $@

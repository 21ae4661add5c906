ice40_BITSTREAM := heddle.bin
ice40_NEXTPNR := $(FPGA_TOOLS)/nextpnr-ice40
ice40_FLAGS = --pcf $(1)/pins.pcf
ice40_OUTPUT := --asc
ice40_PACKER := $(FPGA_TOOLS)/icepack
ice40_LUTS := ICESTORM_LC

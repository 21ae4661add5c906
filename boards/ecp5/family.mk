ecp5_BITSTREAM := heddle.bit
ecp5_NEXTPNR := $(FPGA_TOOLS)/nextpnr-ecp5
ecp5_FLAGS = --lpf $(1)/pins.lpf --textcfg $(2)
ecp5_PACKER := $(FPGA_TOOLS)/ecppack
ecp5_PACK_FLAGS := --compress
ecp5_LUTS := TRELLIS_COMB

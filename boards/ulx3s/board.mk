ulx3s_BITSTREAM := heddle.bit
ulx3s_TOOLS = $(NEXTPNR_ECP5) $(ECPPACK)
# The static placer's wires are a sixth shorter than the default's.
ulx3s_FLAGS := --85k --package CABGA381 --speed 6 --lpf pins.lpf --placer static --textcfg routed.txt
ulx3s_PACK = $(ECPPACK) --compress
ulx3s_LUTS := TRELLIS_COMB

ulx3s_BITSTREAM := heddle.bit
ulx3s_TOOLS = $(NEXTPNR_ECP5) $(ECPPACK)
ulx3s_CHIP := --85k --package CABGA381 --speed 6
# The static placer's wires are an eighth shorter than the default's.
ulx3s_PLACE := --lpf pins.lpf --placer static
ulx3s_ROUTE := --textcfg routed.txt
ulx3s_PACK = $(ECPPACK) --compress
ulx3s_LUTS := TRELLIS_COMB

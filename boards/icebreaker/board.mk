icebreaker_BITSTREAM := heddle.bin
icebreaker_TOOLS = $(NEXTPNR_ICE40) $(ICEPACK)
icebreaker_CHIP := --up5k --package sg48
icebreaker_PLACE := --pcf pins.pcf
icebreaker_ROUTE := --asc routed.txt
icebreaker_PACK = $(ICEPACK)
icebreaker_LUTS := ICESTORM_LC

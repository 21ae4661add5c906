icebreaker_BITSTREAM := heddle.bin
icebreaker_TOOLS = $(NEXTPNR_ICE40) $(ICEPACK)
icebreaker_FLAGS := --up5k --package sg48 --pcf pins.pcf --asc routed.txt
icebreaker_PACK = $(ICEPACK)
icebreaker_LUTS := ICESTORM_LC

icebreaker_BITSTREAM := heddle.bin
icebreaker_TOOLS = $(NEXTPNR_ICE40) $(ICEPACK)
icebreaker_ROUTE = --up5k --package sg48 --pcf pins.pcf --asc routed.txt \
    --freq $(call config_value,icebreaker,clock_mhz)
icebreaker_PACK = $(ICEPACK)
icebreaker_LUTS := ICESTORM_LC

# The board's name, its chip's family, nextpnr's flags for the chip, and the configuration.
$(call add_board,template,ecp5,--12k --package CABGA381 --speed 6,template)

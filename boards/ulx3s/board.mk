ULX3S_PACKAGE := --package CABGA381 --speed 6

$(call add_board,ulx3s,ecp5,--85k $(ULX3S_PACKAGE),ulx3s)
$(call add_board,ulx3s-45f,ecp5,--45k $(ULX3S_PACKAGE),ulx3s-45f)
$(call add_board,ulx3s-25f,ecp5,--25k $(ULX3S_PACKAGE),ulx3s-25f)
$(call add_board,ulx3s-12f,ecp5,--12k $(ULX3S_PACKAGE),ulx3s-25f)

$(call add_board,icebreaker,ice40,--up5k --package sg48,icebreaker)

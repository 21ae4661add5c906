#!/bin/sh
# A whole board behind an emulated USB chip gives the counters that the simulator does.
. tests/system/profile/support.sh
set -- "$heddle" exec "$kernels" --kernel diverge --global 16 out=zeros:16 turns=5

"$root/build/sim/emulate-usb" --board icebreaker -- \
    "$heddle" run --device usb --profile board.json -- "$@" > log 2>&1 || fail run "$(cat log)"
"$heddle" run --device rtl:icebreaker --profile rtl.json -- "$@" > log 2>&1
equal a_board_has_the_simulators_counters "$(jq -ce '.kernels[0].counters' board.json)" \
    "$(jq -c '.kernels[0].counters' rtl.json)"
holds a_boards_transfers_are_measured board.json '.time | .transfer_seconds > 0 and (.transfers_estimated | not)'
finish

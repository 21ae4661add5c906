#!/bin/sh
# turns.sh FMA_UNITS: on a core without a cache, the model knows the length of a warp's turn.
. tests/system/profile/support.sh
sed "s/^fma_units.*/fma_units = $1/" "$root/hw/configs/icebreaker.ini" > core.ini
echo 'kernel void k(global uint *p) { uint x = *p; for (int i = 0; i < 9000; i++) x = x * x + 7; *p = x; }' > chain.cl

cycles() {
    "$heddle" exec --device "$1:core.ini" --cycles chain.cl p=zeros:1 | awk '/cycles/ { print $1 }'
}
equal "a_chain_is_estimated_within_1%_with_$1_fma_units" "$(awk -v model="$(cycles model)" -v rtl="$(cycles rtl)" \
    'BEGIN { print (model > 0.99 * rtl && model < 1.01 * rtl) ? "close" : model " for " rtl }')" close
finish

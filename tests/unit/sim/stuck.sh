#!/bin/sh
# A mistake in the RTL that stops all progress is reported, with or without a watchdog.
. tests/support/expect.sh
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

cp -RL rtl hw "$scratch"
sed -i 's/assign wake_o = .*/assign wake_o = 0;/' "$scratch/rtl/core/execute/heddle_commit.sv"
sed 's/^lanes.*/lanes = 1/; s/^warps.*/warps = 2/' hw/configs/icebreaker.ini > "$scratch/core.ini"
echo 'kernel void k(global int *a) { a[get_global_id(0)] = 1; }' > "$scratch/k.cl"
export HEDDLE_SOURCE_DIR="$scratch" HEDDLE_DEVICE="rtl:$scratch/core.ini"

for ms in 0 1; do
    matches "a_stuck_core_is_halted_with_a_watchdog_of_${ms}_ms" 3 \
        'watchdog: the core stopped .* warp 0, 1, from work-item \(0,0,0\)' \
        env HEDDLE_WATCHDOG_MS=$ms build/bin/heddle exec "$scratch/k.cl" --global 2 a=zeros:2
done
exit $status

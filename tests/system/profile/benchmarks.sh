#!/bin/sh
# benchmarks.sh DEVICE. For whatever the benchmark program runs: the cycles add up, and profiling changes none.
. tests/system/profile/support.sh
cd "$root" || exit
bench=build/tests/bench/bench

HEDDLE_DEVICE=$1 $bench -o "$scratch/plain.json" > "$scratch/log" 2>&1 ||
    fail plain_run "$(cat "$scratch/log")"
"$heddle" run --device "$1" --profile "$scratch/profile.json" -- \
    $bench -o "$scratch/profiled.json" > "$scratch/log" 2>&1 || fail profiled_run "$(cat "$scratch/log")"
cd "$scratch" || exit

equal profiling_changes_no_cycle_count "$(jq -c '[.benchmarks[].cycles]' profiled.json)" \
    "$(jq -c '[.benchmarks[].cycles]' plain.json)"
holds issued_and_stalled_cycles_add_up profile.json "$ADDS_UP"
equal the_kernels_have_the_cycles_of_the_events "$(jq '[.kernels[].cycles] | add' profile.json)" \
    "$(jq '[.benchmarks[].cycles] | add' plain.json)"
if [ "$1" = rtl:ulx3s ]; then
    equal a_copy_is_limited_by_bandwidth \
        "$(jq -c '[.kernels[] | select(.name == "copy") | .limit]' profile.json)" '["memory_bandwidth"]'
fi
finish

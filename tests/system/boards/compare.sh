#!/bin/sh
# Usage: compare.sh BUILD LIBRARY. Runs each kernel of probe.cl over the emulated USB link, on
# build/sim/LIBRARY-BUILD.so. Its results must be the model's. A netlist's must be the RTL's too,
# cycles included.
set -u

build=$1
library=$2
folder=$(mktemp -d)
trap 'rm -r "$folder"' EXIT
status=0

case $build in
    ulx3s*) socket=ulx3s ;;
    *) socket=icebreaker ;;
esac

on_pins() {
    HEDDLE_DEVICE=usb build/sim/emulate-usb --board "$socket" --pins "build/sim/$1-$build.so" -- \
        build/tests/system/boards/probe "$kernel" > "$folder/$1"
}

results() {
    grep -v cycles "$folder/$1" | sort
}

compare() {
    HEDDLE_DEVICE=model:ulx3s build/tests/system/boards/probe "$kernel" > "$folder/model" &&
        on_pins board && [ "$(results board)" = "$(results model)" ] &&
        { [ "$library" = board ] || { on_pins netlist && diff "$folder/board" "$folder/netlist"; }; }
}

for kernel in integer multiply floats local_memory printing; do
    if compare; then
        echo "ok $library of $build runs $kernel"
    else
        echo "FAIL $library of $build runs $kernel: it failed, or the results differ"
        status=1
    fi
done
exit $status

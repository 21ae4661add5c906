#!/bin/sh
# What users stored with a release must open in every later one. Add files here; change none.
set -u
. tests/support/expect.sh

run() {
    build/bin/heddle exec --device "$1" "$2" --local 4 out=zeros:4 factor=3 2>&1 | xargs
}

expected="kept 3 out = 10.5 7.5 4.5 3"
for binary in tests/released/*.elf; do
    for device in rtl:ulx3s rtl:icebreaker; do
        expect "$binary on $device" "$(run $device "$binary")" "$expected"
    done
done
for configuration in tests/released/*.ini; do
    expect "$configuration" "$(run "model:$configuration" tests/released/kept.cl)" "$expected"
done
exit $status

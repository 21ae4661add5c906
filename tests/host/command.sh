#!/bin/sh
# The heddle command, the names of devices, and the library as other programs see it.
set -u
heddle=build/bin/heddle
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
failed=0
unset HEDDLE_DEVICE

# expect NAME STATUS TEXT COMMAND...
expect() {
    name=$1 status=$2 text=$3
    shift 3
    output=$("$@" 2>&1)
    got=$?
    if [ "$got" = "$status" ] && printf '%s\n' "$output" | grep -qF -- "$text"; then
        echo "ok $name"
    else
        echo "FAIL $name: status $got, and: $output"
        failed=1
    fi
}

# shellcheck disable=SC2317 # Called through expect.
count() {
    pattern=$1
    shift
    "$@" | grep -cE -- "$pattern" | sed 's/.*/<&>/'
}

expect version 0 'heddle 0.' $heddle --version
expect help 0 'heddle run [OPTION...] -- PROGRAM' $heddle --help
expect unknown_command 2 "no command \`lsit\`" $heddle lsit
expect default_device 0 'rtl:ulx3s: 16 lanes' $heddle list
expect several_devices 0 '<2>' count lanes $heddle list --device ' model:ulx3s, MODEL:icebreaker'
expect unknown_configuration 1 'one of icebreaker, ulx3s' $heddle list --device model:ulx4s
expect absent_board 1 'absent: no FT231X' $heddle run --device usb:1234 -- echo ran
expect no_substitute 0 '<0>' count Device env HEDDLE_DEVICE=serial:none clinfo -l
expect missing_file 1 'nowhere.ini' $heddle list --device "model:$scratch/nowhere.ini"

sed 's/^clock_mhz.*/clock_mhz = 7/' hw/configs/icebreaker.ini > "$scratch/mine.ini"
expect model_of_a_file 0 'Heddle mine (model)' $heddle run --allow-no-kernel --device "model:$scratch/mine.ini" clinfo -l
expect rtl_of_its_file 0 '2 lanes' $heddle list --device rtl:hw/configs/icebreaker.ini

expect status_is_passed_on 7 'a b' $heddle run -- sh -c 'echo "a b"; exit 7'
expect missing_program 127 "cannot run \`no-such-program\`" $heddle run -- no-such-program
expect run_selects_heddle 0 'Platform #0: Heddle' env -u OCL_ICD_VENDORS $heddle run --allow-no-kernel -- clinfo -l
expect clinfo_meets_no_error 0 '<0>' count ': error|size mismatch' \
    $heddle run --allow-no-kernel --device model:ulx3s,model:icebreaker -- clinfo
expect only_opencl_is_exported 0 '<0>' count ' [A-Za-z] ([^c]|c[^l]|cl[^A-Z])' \
    nm -D --defined-only build/lib/libheddle.so
exit $failed

#!/bin/sh
# `heddle list`, `doctor`, `selftest` and `flash` with emulated boards. The argument picks a group.
# shellcheck disable=SC2016,SC2086 # Inner shells expand, and option lists split.
set -u
export heddle=build/bin/heddle
emulate=build/sim/emulate-usb
fpga='--pins build/sim/board-icebreaker.so'
stranger='--pins build/tests/usb/stranger.so'
serial='build/tests/usb/serial_board hw/configs/ulx3s-25f.ini'
scratch=$(mktemp -d)
export scratch
trap 'rm -rf "$scratch"' EXIT
failed=0
unset HEDDLE_DEVICE

# expect NAME STATUS TEXT COMMAND...; TEXT is an extended regular expression for the joined lines.
expect() {
    name=$1 status=$2 text=$3
    shift 3
    output=$("$@" 2>&1 < /dev/null)
    got=$?
    output=$(printf '%s' "$output" | tr '\r\n' '  ')
    if [ "$got" = "$status" ] && printf '%s\n' "$output" | grep -qE -- "$text"; then
        echo "ok $name"
    else
        echo "FAIL $name: status $got, and: $output"
        failed=1
    fi
}

finding() {
    expect a_board_is_the_default 0 '^usb:ib000001: 2 lanes.*configuration icebreaker$' \
        $emulate --board icebreaker -- $heddle list
    expect the_configuration_comes_from_the_device 0 '^usb:K00001: 2 lanes' \
        $emulate --board ulx3s $fpga -- $heddle list
    expect two_boards 0 'usb:K00001: .* usb:ib000001: ' \
        $emulate --board icebreaker --board ulx3s $fpga -- $heddle list
    expect equal_serials_give_ports 0 'usb:1-1: .* usb:1-2: ' \
        $emulate --board icebreaker --board icebreaker -- $heddle list
    expect a_serial_picks_one 0 '^usb:ib000001: [^:]*$' \
        $emulate --board icebreaker --board ulx3s $fpga -- $heddle list --device usb:IB000001
    expect another_product_is_left_alone 0 'rtl:ulx3s.* 0 bytes sent' \
        $emulate --report --board icebreaker --product 'Dual RS232-HS' -- $heddle list
    expect another_product_may_be_named 0 '2 lanes' \
        $emulate --board icebreaker --product 'Dual RS232-HS' -- $heddle list --device usb:ib000001
    expect a_blank_board_is_only_a_warning 0 'blank.*rtl:ulx3s' \
        $emulate --board icebreaker --blank -- $heddle list
    expect a_named_board_is_not_replaced 1 'absent' $emulate -- $heddle run --allow-no-kernel --device usb -- true
    expect opencl_names_the_board 0 'Heddle icebreaker \(usb' \
        $emulate --board icebreaker -- $heddle run --allow-no-kernel -- clinfo -l
    expect too_great_a_mismatch_fails 1 'usb:ib000001: (blank|wrong)' \
        $emulate --board icebreaker --baud-error 8 -- $heddle doctor
}

doctor() {
    expect healthy 0 'Every device answers' $emulate --board icebreaker -- $heddle doctor
    expect absent 1 'absent: no ULX3S or iCEBreaker .* cable .* usb:ib000001 is there: "Other"' \
        $emulate --board icebreaker --product Other -- $heddle doctor
    # Root may open anything, until it gives that up.
    humble=$([ "$(id -u)" -ne 0 ] || echo setpriv --bounding-set=-dac_override)
    expect forbidden 1 'forbidden: .* /dev/bus/usb/001/002 .*share/heddle/70-heddle.rules' \
        $emulate --board icebreaker -- \
        sh -c 'chmod 444 "$UMOCKDEV_DIR"/dev/bus/usb/001/002 && exec "$@"' - $humble $heddle doctor
    expect busy_through_its_terminal 1 'busy: .*fuser -v /dev/ttyUSB1' \
        $emulate --board icebreaker -- sh -c 'cd "$UMOCKDEV_DIR" && touch dev/ttyUSB1 &&
            mkdir -p sys/devices/usb1/1-1/1-1:1.1/ttyUSB1 && cd "$OLDPWD" &&
            exec flock "$UMOCKDEV_DIR"/dev/ttyUSB1 $heddle doctor'
    expect blank 1 'blank: .*make flash BOARD=ulx3s' \
        $emulate --board ulx3s $fpga --blank -- $heddle doctor
    expect a_design_that_echoes 1 'wrong bitstream: .*make flash BOARD=icebreaker' \
        $emulate --board icebreaker $stranger -- $heddle doctor
    for period in 87 10000; do
        expect "a_design_that_talks_every_${period}_us" 1 'wrong bitstream.*: (1[0-9]{3}|[0-9]{1,3})\.. ms' \
            env STRANGER_PERIOD_US=$period $emulate --report --board ulx3s $stranger -- $heddle doctor
    done
    expect another_release 1 'wrong bitstream: the device has link version 0' $serial old $heddle doctor
    expect serial_absent 1 'absent: there is no port' $heddle doctor --device "serial:$scratch/tty"
    expect serial_is_no_port 1 'not a serial port' $heddle doctor --device serial:Makefile
    expect serial_blank 1 'blank: .*docs/porting.md' $serial blank $heddle doctor
    expect serial_busy 1 'busy: ' $serial sound sh -c 'flock "${HEDDLE_DEVICE#*:}" $heddle doctor'
}

selftest() {
    expect icebreaker_passes 0 '128 of 128 KiB.* 3000000 baud, 0 retries.*equal to the model.*passed' \
        $emulate --board icebreaker -- $heddle selftest
    expect all_of_an_sdram 0 '32768 of 32768 KiB.*passed' $heddle selftest --device model:ulx3s
    expect no_simulator_by_default 1 'absent.*failed' $emulate -- $heddle selftest
    expect a_bad_limit 2 'at least 8' $heddle selftest --memory 4k
    expect a_port_without_the_fast_rate 0 '500000 baud.*passed' $serial slow $heddle selftest --memory 128
    expect a_stuck_bit 1 'memory +FAILED: the word at 0x12344 is .*SDRAM=safe' \
        $serial stuck $heddle selftest --memory 128
    expect a_wrong_result 1 'kernel +FAILED: .* on the model' \
        $serial miscomputes $heddle selftest --memory 128
    expect a_port_that_goes 1 'FAILED: the board was unplugged' $serial leaves $heddle selftest
}

# The starts of what ecppack and icepack write.
make_bitstreams() {
    ecp5='\377\0\377\377\377\275\263\377\377\377\377\073\0\0\0\342\0\0\0'
    # shellcheck disable=SC2059
    printf "$ecp5\101\021\060\103" > "$scratch/85f.bit" && printf "$ecp5\041\021\020\103" > "$scratch/12 f"
    printf '\176\252\231\176\121\0\1\5\222\0\040\142\2\263' > "$scratch/up5k.bin"
    for file in "$scratch"/*; do seq 200 >> "$file"; done
}

flash() {
    make_bitstreams
    ulx3s="$emulate --report --board ulx3s $fpga --blank"
    icebreaker="$emulate --report --board icebreaker --blank"
    expect ulx3s_loads_without_its_flash 0 'ECP5 85F.*2 lanes.*until the power.* 0 erasures' \
        $ulx3s -- $heddle flash "$scratch/85f.bit"
    expect ulx3s_flash_is_written 0 'overwrites the flash.*2 lanes.* 1 erasures' \
        $ulx3s -- $heddle flash --permanent --yes "$scratch/85f.bit"
    expect icebreaker_flash_is_written 0 'overwrites the flash.*2 lanes.* 1 erasures' \
        $icebreaker -- $heddle flash --yes "$scratch/up5k.bin"
    expect flash_needs_consent 1 'nothing was written.*--yes.* 0 erasures' \
        $icebreaker -- $heddle flash "$scratch/up5k.bin"
    for answer in 'y 0 1' 'n 1 0'; do
        set -- $answer
        expect "the_answer_is_$1" "$2" "Go on.* $3 erasures" $icebreaker -- sh -c \
            'echo "$0" | script -qec "$heddle flash $scratch/up5k.bin" /dev/null' "$1"
    done
    expect a_failed_write_is_no_success 1 'Verification failed.*openFPGALoader failed' \
        $icebreaker --worn-flash -- $heddle flash --yes "$scratch/up5k.bin"
    expect a_12f_is_no_25f 1 'wrong chip: .* ECP5 25F, .* ECP5 12F .*BOARD=ulx3s-25f' \
        $emulate --board ulx3s-25f $fpga -- $heddle flash "$scratch/12 f"
    expect the_named_board_is_loaded 0 'usb:B: 2 lanes' \
        $ulx3s --board ulx3s-12f $fpga --blank --serial B -- $heddle flash --device usb:B "$scratch/12 f"
    expect two_boards_need_a_name 1 'several boards.*usb:B .*usb:K00001' \
        $ulx3s --board ulx3s $fpga --serial B -- $heddle flash "$scratch/85f.bit"
    expect the_family_picks_the_board 0 'usb:ib000001 has an iCE40' \
        $ulx3s --board icebreaker -- $heddle flash --chip up5k
    expect another_family 1 'wrong chip: .*BOARD=icebreaker' $icebreaker -- $heddle flash "$scratch/85f.bit"
    expect another_design 1 'was loaded, but Heddle does not answer' \
        $emulate --board ulx3s $stranger -- $heddle flash "$scratch/85f.bit"
    expect another_product 1 "board's own loader" \
        $icebreaker --product Other -- $heddle flash --device usb:ib000001
    expect no_bitstream 1 'Makefile is not a bitstream' $emulate -- $heddle flash Makefile
    expect no_file 1 'cannot read .*No such file' $emulate -- $heddle flash "$scratch/none.bit"
    expect no_simulator 1 'flash needs --device usb' $emulate -- $heddle flash --device rtl:ulx3s
    expect no_loader 1 'Install the package openfpgaloader' $icebreaker -- env PATH=/none $heddle flash
    expect make_needs_a_board 2 'make flash needs a BOARD' make flash
    expect make_checks_the_chip_first 2 'wrong chip: .*make flash BOARD=ulx3s-45f' \
        $emulate --board ulx3s-45f $fpga -- make flash BOARD=ulx3s
}

case ${1-} in
    finding) finding ;;
    doctor) doctor ;;
    selftest) selftest ;;
    flash) flash ;;
esac
exit $failed

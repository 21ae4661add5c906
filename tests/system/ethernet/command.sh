#!/bin/sh
# What `heddle doctor` and `heddle selftest` say of Ethernet.
# shellcheck disable=SC2317 # `says` calls functions.
set -u
. tests/support/expect.sh

with_cable() {
    build/sim/emulate-usb --board ulx3s-ethernet --ethernet -- "$@"
}

# A board without a PHY reports no link, so the driver leaves the network alone.
matches no_module_works_as_before 0 'Ethernet: not used, as the board has no PHY.*Every device' \
    build/sim/emulate-usb --board ulx3s-ethernet -- build/bin/heddle doctor
says the_interface_may_be_named 0 'Ethernet: ok, on board0' \
    with_cable env HEDDLE_ETHERNET=' board0 ' build/bin/heddle doctor
matches a_wrong_name_is_explained 1 'names .eth9., but.*FAILED: no interface' \
    with_cable env HEDDLE_ETHERNET=eth9 build/bin/heddle doctor
matches selftest 0 'network ok, on board0.*speed +ok.*Ethernet.*kernel +ok.*passed' \
    with_cable build/bin/heddle selftest --memory 32
exit $status

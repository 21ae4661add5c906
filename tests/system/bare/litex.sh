#!/bin/sh
# Builds the example SoC in a new folder, as its page says, and judges what its firmware prints.
set -u
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
. tests/support/expect.sh

cp docs/examples/litex/*.* docs/examples/litex/Makefile "$scratch"
says the_firmware_ends 0 'ended with status 0' make -C "$scratch" HEDDLE="$PWD"
printed=$output
says results_are_right 0 'scale by 2: 0 of 1024 wrong' echo "$printed"
says no_stale_result_is_read 0 'scale by 3: 0 of 1024 wrong' echo "$printed"
says the_interrupt_brings_printf 0 'work-item 1: 13 is 26.0 halves' echo "$printed"
matches a_fault_is_explained 0 'fault .bounds.*work-item \(1024,0,0\).*kernels.cl:3:' echo "$printed"
exit $status

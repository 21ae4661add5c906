#!/bin/sh
# Usage: check-clock.sh FILE MHZ SPARE_PERCENT. Fails unless the highest clock, which the file holds
# in MHz, is that much above the design's.
set -eu

LC_ALL=C awk -v routed="$(cat "$1")" -v mhz="$2" -v spare="$3" 'BEGIN {
    needed = mhz * (100 + spare) / 100
    if (routed + 0 >= needed) {
        printf "Routed at %.2f MHz, for a clock of %s\n", routed, mhz
        exit
    }
    printf "The design reaches %.2f MHz, and its clock of %s needs %.2f. Try another SEED, or a lower clock_mhz.\n",
        routed, mhz, needed > "/dev/stderr"
    exit 1
}'

#!/bin/sh
# Usage: route.sh BOARD. Builds the board's bitstream, which fails when it misses its clock.
# Tests run side by side, and two makes must not: hence the lock.
set -u
folder=build/boards/$1
. tests/support/expect.sh

says "$1 meets its clock" 0 '' flock build make bitstream BOARD="$1"
[ $status = 0 ] || exit $status

case $1 in
    icebreaker)
        expect "$1 has 3% to spare by icetime" \
            "$(awk '/^Total path delay/ { print $4 <= 1000 / 24.72 }' "$folder/icetime.txt")" 1
        ;;
    ulx3s*)
        expect "$1 keeps its PLL in range" "$(grep -c 'out of legal range' "$folder/nextpnr.log")" 0
        expect "$1 takes its clock by the PLL's own wire" "$(grep -c '^arc: .*REFCLK[01] .*JREFCLK[01]_[1-6]' "$folder/routed.txt")" 1
        expect "$1 gives each cell a site of its own" \
            "$(jq '[.[]] | length > 10000 and length == (unique | length)' "$folder/sites.json")" true
        ;;
esac
exit $status

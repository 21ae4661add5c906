#!/bin/bash
# Usage: place-and-route.sh NEXTPNR FOLDER MHZ. Runs nextpnr on the folder's netlist.json with the
# flags in its flags.txt, and shows the progress. Fails when the design misses its clock.
set -euo pipefail

nextpnr=$1
folder=$2
mhz=$3
read -ra flags < "$folder/flags.txt"

show_progress() {
    # shellcheck disable=SC2016 # awk expands these.
    awk -W interactive '
        function say(text) { print text; fflush() }
        /^ERROR|Max frequency/ && (routed || /^ERROR/) { say($0) }
        /Running main analytical placer/ { say("Placing") }
        /at iteration #[0-9]*0: temp/ { say("Refining the placement: wire length " $NF) }
        /^Info: +[0-9]*0000 \|/ { split($0, cells, "|"); say("Routing: " cells[4] + 0 " arcs left") }
        /Routing complete/ { routed = 1 }' 2> /dev/null
}

echo "Placing and routing; the log is $folder/nextpnr.log"
GLIBC_TUNABLES=glibc.malloc.hugetlb=1 "$nextpnr" "${flags[@]}" --freq "$mhz" \
    --json "$folder/netlist.json" --report "$folder/nextpnr.json" --log "$folder/nextpnr.log" 2>&1 |
    show_progress && exit

if grep -q '^ERROR: Max frequency' "$folder/nextpnr.log"; then
    echo "The design misses its clock of $mhz MHz. Try another SEED, or a lower clock_mhz." >&2
else
    echo "If the design is too large for the chip, choose a smaller CONFIG." >&2
fi
exit 1

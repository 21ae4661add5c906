#!/bin/bash
# Usage: place-and-route.sh NEXTPNR FOLDER MHZ SEED OUTPUT_FLAG [PLACER]. Turns the folder's
# netlist.json into routed.txt with the flags in its flags.txt, and shows the progress. A placer takes
# the place of nextpnr's own.
set -euo pipefail

nextpnr=$1
folder=$2
mhz=$3
seed=$4
output_flag=$5
placer=${6-}
read -ra flags < "$folder/flags.txt"
flags+=(--freq "$mhz" --timing-allow-fail --json "$folder/netlist.json" --log "$folder/nextpnr.log")
export GLIBC_TUNABLES=glibc.malloc.hugetlb=1

# router2 would go on for hours after a clock that it cannot reach.
GIVE_UP_PASS=250

show_progress() {
    # shellcheck disable=SC2016 # awk expands these.
    awk -W interactive -v give_up=$GIVE_UP_PASS '
        function say(text) { print text; fflush() }
        /^ERROR/ { say($0) }
        /at iteration #[0-9]*0: temp/ { say("Refining the placement: wire length " $NF) }
        /^Info: +[0-9]*0000 \|/ { split($0, cells, "|"); say("Routing: " cells[4] + 0 " arcs left") }
        / iter=[0-9]+ wires=/ {
            split($0, cells, "=")
            if (cells[2] + 0 < 10 || cells[2] % 10 == 0)
                say("Routing, pass " cells[2] + 0 ": " cells[4] + 0 " wires overused, " cells[6] + 0 " arcs late")
            if (cells[2] + 0 >= give_up) exit 1
        }' 2> /dev/null
}

explain_failure() {
    if grep -q "iter=$GIVE_UP_PASS " "$folder/nextpnr.log"; then
        echo "The router cannot reach $mhz MHz. Try another SEED, or a lower clock_mhz." >&2
    else
        echo "If the design is too large for the chip, choose a smaller CONFIG." >&2
    fi
    exit 1
}

echo "Placing and routing; the log is $folder/nextpnr.log"
if [ "$placer" ]; then
    "$nextpnr" "${flags[@]}" --pack-only --write "$folder/packed.json" 2>&1 | show_progress || explain_failure
    "$placer" "$folder/packed.json" "$folder/sites.py" "$seed" || explain_failure
    rm "$folder/packed.json"
    flags+=(--pre-place "$folder/sites.py")
fi
flags+=("$output_flag" "$folder/routed.txt" --report "$folder/nextpnr.json")
"$nextpnr" "${flags[@]}" 2>&1 | show_progress || explain_failure

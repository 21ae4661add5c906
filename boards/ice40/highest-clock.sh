#!/bin/sh
# Usage: highest-clock.sh TOOLS FOLDER. Prints the highest clock of the folder's routed.txt in MHz: by
# icetime, or lower if a path that begins or ends in a DSP block is the longest.
set -eu
export LC_ALL=C
tools=$1 folder=$2

"$tools/icetime" -t -r "$folder/icetime.txt" -o "$folder/icetime.v" \
    -d "$(sed 's/^--\([a-z0-9]*\).*/\1/' "$folder/flags.txt")" "$folder/routed.txt" > "$folder/icetime.log" 2>&1 ||
    { cat "$folder/icetime.log" >&2 && exit 1; }
longest=$(sed -n 's/^Total path delay: \([0-9.]*\) ns.*/\1/p' "$folder/icetime.txt")
with_blocks=0
if grep -q SB_MAC16 "$folder/icetime.v"; then
    with_blocks=$(awk -f "$(dirname "$0")/longest-path.awk" "$tools/icestorm/timings_up5k.txt" "$folder/icetime.v")
fi
rm "$folder/icetime.v"
echo "The longest path takes $longest ns by icetime, and $with_blocks with the DSP blocks' delays" >&2
jq -n "100000 / ([${longest:?}, $with_blocks] | max) | floor / 100"

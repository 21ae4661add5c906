#!/bin/sh
# Reports the line counts that the tests left in a mirrored tree, and fails below the floor.
# Usage: coverage.sh TREE PERCENT
set -eu
tree=$1 floor=$2

verilator_coverage --write-info "$tree/rtl.info" "$tree"/build/counts/* > /dev/null
awk -F '[:,]' '
    $1 == "SF" { file = $2 }
    $1 == "DA" && file ~ /^rtl\// { lines[file]++; if ($3) run[file]++; else missing[file] = missing[file] " " $2 }
    END { for (file in lines) print file, lines[file], run[file] + 0, missing[file] }
' "$tree/rtl.info" | sort > "$tree/rtl.txt"

gcovr --root . --filter '(host|sim|hw)/.*\.[ch]$' --exclude hw/gen/ --gcov-ignore-parse-errors \
    --object-directory "$tree" --txt "$tree/c.txt" "$tree/build/obj/host" "$tree/build/obj/sim" "$tree/build/obj/hw"

# Adds up the lines that match, whose second and third words are lines and lines that ran.
judge() {
    awk -v name="$1" -v floor="$floor" -v details="$3" "/$2/"' { lines += $2; run += $3 }
        END {
            printf "%s: %d of %d lines ran, %.1f%%; %s lists the rest\n", name, run, lines, 100 * run / lines, details
            exit 100 * run < floor * lines
        }' "$3"
}
status=0
judge RTL '^rtl' "$tree/rtl.txt" || status=1
judge C '^TOTAL' "$tree/c.txt" || status=1
exit $status

#!/bin/sh
# Hands out, checks and solves the labs. README.md beside this file explains it.
set -eu
labs=$(realpath "$(dirname "$0")")
root=$(realpath "$labs/../..")

usage() {
    echo "usage: $0 start|check|solve LAB FOLDER, where LAB is 1 to 6" >&2
    exit 2
}

[ $# = 3 ] || usage
action=$1 folder=$(realpath -m "$3")
set -- "$labs/$2"-*
[ -d "$1" ] || usage
lab=$1
heddle=$root/build/bin/heddle
device=rtl:ulx3s

# ---- What a lab's check.sh uses. It defines `hand_out` and `examine`. ----

hand_out_kernel() {
    cp "$lab/kernel.cl" "$folder"
}

hand_out_core() {
    mkdir "$folder/hw"
    cp -R "$root/rtl" "$labs/lab.ini" "$folder"
    cp "$root/hw/isa.ini" "$root/hw/machine.ini" "$folder/hw"
}

use_own_core() {
    device=rtl:$labs/lab.ini
    export HEDDLE_SOURCE_DIR="$folder"
}

# numbers COUNT LIMIT: the same irregular numbers every time.
numbers() {
    awk -v count="$1" -v limit="$2" \
        'BEGIN { for (x = count; count--;) { x = (x * 75 + 74) % 65537; print x % limit } }'
}

# measure NAME ARGUMENT...: profiles `heddle exec` into NAME.json, and saves `out` in NAME.out.
# After a failure both are missing, which fails the tests that read them.
measure() {
    name=$1
    shift
    HEDDLE_WATCHDOG_MS=30 "$heddle" run --device "$device" --profile "$name.json" -- \
        "$heddle" exec --save "out=$name.out" "$@" > "$name.log" 2>&1 || {
        tee -a messages < "$name.log" >&2
        rm -f "$name.json" "$name.out"
    }
}

# reference NAME ARGUMENT...: the same on the unchanged model, for the right results.
reference() {
    name=$1
    shift
    "$root/build/bin/heddle" exec --device model:ulx3s --save "out=$name.out" "$@" >&2
}

# figure NAME FILTER: of the profile's kernel, or null.
figure() {
    jq ".kernels[0] | $2" "$1.json" 2> /dev/null || echo null
}

record() {
    jq -n --arg name "$1" --argjson passed "$2" --arg output "$3" \
        '{$name, score: (if $passed then 1 else 0 end), max_score: 1,
          status: (if $passed then "passed" else "failed" end), $output}' >> tests.json
}

# expect TITLE VALUE CONDITION, such as expect "Few misses" 12 '. < 20'. A wrong result earns nothing.
right=true
expect() {
    record "$1" "$(echo "$2" | jq "$right and . != null and ($3)")" "Measured $2; wanted $3"
}

# same_results TITLE NAME REFERENCE
same_results() {
    if cmp -s "$2.out" "$3.out"; then
        record "$1" true "The results are right"
    else
        record "$1" false "The results are wrong or missing"
        right=false
    fi
}

# shellcheck source=/dev/null
. "$lab/check.sh"

case $action in
    start)
        mkdir -p "$(dirname "$folder")"
        mkdir "$folder"
        hand_out
        ;;
    solve)
        patch -s -p1 -F3 --no-backup-if-mismatch -d "$folder" < "$lab/solution.patch"
        ;;
    check)
        [ -d "$folder" ] || { echo "$folder is missing; \`$0 start\` makes it" >&2 && exit 2; }
        [ -x "$heddle" ] || { echo "Heddle is not built; run make in $root" >&2 && exit 2; }
        scratch=$(mktemp -d)
        trap 'rm -rf "$scratch"' EXIT
        cd "$scratch"
        unset HEDDLE_CHECK HEDDLE_SHUFFLE HEDDLE_SOURCE_DIR
        export HEDDLE_RESHAPE=0
        : > messages
        examine
        tail -n 40 messages > output
        jq -s --rawfile output output '{score: map(.score) | add, $output, tests: .}' tests.json
        jq -se 'all(.status == "passed")' tests.json > /dev/null
        ;;
    *) usage ;;
esac

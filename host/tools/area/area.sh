#!/bin/sh
# area SOURCE CONFIG.ini BASE.ini CACHE route|pack table|json
#
# The work of `heddle area`: synthesises the core alone for an ECP5, as SOURCE and CONFIG have it and
# as it is unchanged, and prints both. Results are kept in CACHE, if that is not empty.
set -eu
export LC_ALL=C
prefix=$(realpath "$(dirname "$0")/../..")
own=$prefix/share/heddle/source
source=$(realpath -ms "$1") config=$2 base=$3 cache=$4 depth=$5 format=$6

fail() {
    printf 'heddle: %s\n' "$1" >&2
    exit 1
}

find_tool() {
    [ -x "$prefix/fpga-tools/$1" ] && echo "$prefix/fpga-tools/$1" && return
    command -v "$1" || fail "this needs $1. In a checkout, \`make area-tools\` gets it; otherwise put it on the PATH"
}

yosys=$(find_tool yosys)
nextpnr=$(find_tool nextpnr-ecp5)
find_tool jq > /dev/null
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
trap 'exit 1' HUP INT TERM
{ [ -n "$cache" ] && mkdir -p "$cache" 2> /dev/null && [ -w "$cache" ]; } || cache=$work
cache=$(realpath "$cache")

# ---- The two designs, each in a folder with rtl/, hw/ and core.ini ----

copy_design() {
    mkdir "$work/$1" "$work/$1/hw"
    { cp -RL "$2/rtl" "$work/$1" && cp "$2/hw/isa.ini" "$2/hw/machine.ini" "$work/$1/hw"; } ||
        fail "$2 must hold rtl/, hw/isa.ini and hw/machine.ini"
    cp -RL "$prefix/share/heddle/area/boards" "$work/$1"
    cp "$3" "$work/$1/core.ini"
    chmod -R u+w "$work/$1"
    # The boards' scripts name a signal from the top of a whole board.
    sed -i 's/w:[^ ]*core\./w:/' "$work/$1"/boards/*/*.ys
}

copy_design yours "$source" "$config"
copy_design unchanged "$own" "$base"
# In a checkout the edits are in Heddle's own files, and the last commit has what they were.
checkout=$(dirname "$(realpath "$own/rtl")")
if [ "$source" = "$own" ] && [ -e "$checkout/.git" ]; then
    rm -r "$work/unchanged/rtl"
    git -C "$checkout" archive HEAD rtl hw/isa.ini hw/machine.ini | tar -x -C "$work/unchanged"
fi

files() {
    echo heddle_pkg.sv heddle_config_pkg.sv rtl/core/*_pkg.sv rtl/core/*/*_pkg.sv
    printf '%s\n' rtl/common/*.sv rtl/core/*.sv rtl/core/*/*.sv | grep -v '_pkg\.sv$'
}

# Sets `result` to the design's file in the cache.
prepare() {
    cd "$work/$1"
    "$prefix/lib/heddle/kit/generate-contract" heddle_pkg.sv hw/isa.ini hw/machine.ini > package.tmp
    mv package.tmp heddle_pkg.sv
    "$prefix/lib/heddle/kit/generate-config" heddle_config_pkg.sv core.ini > package.tmp
    mv package.tmp heddle_config_pkg.sv
    # shellcheck disable=SC2046 # A list of our own files
    result=$cache/$({ cat $(files) boards/*/* "$0" && "$yosys" -V && "$nextpnr" --version && echo "$depth"; } 2>&1 |
        sha256sum | cut -c 1-32).json
}

value() {
    sed -n "s/.* $1 = \([0-9]*\);/\1/p" heddle_config_pkg.sv
}

# measure NAME RESULT. The chip is the smallest that the ULX3S's cores of this width use.
measure() {
    cd "$work/$1"
    chip=--85k effort='--router router2'
    [ "$(value LANES)" -gt 4 ] || chip=--25k
    [ "$depth" = route ] || effort=--pack-only
    echo "heddle: synthesising the core ($1)" >&2
    "$yosys" -q -w . -l yosys.log \
        -p "read_slang --threads 1 --top heddle_core --unroll-limit 20000 --ignore-assertions $(files | xargs)" \
        -p 'rename heddle_core top; script boards/ecp5/synthesis.ys; write_json netlist.json' >&2 ||
        { grep -A 2 ': error: ' yosys.log >&2 || true; fail "Yosys refused the core ($1)"; }
    [ "$depth" != route ] || echo "heddle: placing and routing it ($1)" >&2
    # shellcheck disable=SC2086 # Several words
    "$nextpnr" $chip --package CABGA381 --out-of-context --json netlist.json --freq "$(value CLOCK_MHZ)" \
        --seed 1 --timing-allow-fail $effort --report report.json > nextpnr.log 2>&1 ||
        { grep ERROR nextpnr.log >&2 || true; fail "the core ($1) could not be placed on the ECP5 ${chip#--}"; }
    jq '{luts: .utilization.TRELLIS_COMB.used, flip_flops: .utilization.TRELLIS_FF.used,
         block_rams: .utilization.DP16KD.used, multipliers: .utilization.MULT18X18D.used,
         clock_mhz: ([.fmax[]?.achieved * 10 | round / 10] | min)}' report.json > "$2.$$"
    mv "$2.$$" "$2"
}

prepare yours
yours=$result
prepare unchanged
unchanged=$result
[ -s "$yours" ] || measure yours "$yours"
[ -s "$unchanged" ] || measure unchanged "$unchanged"

jq -s '{yours: .[0], unchanged: .[1]}' "$yours" "$unchanged" > "$work/both.json"
[ "$format" = table ] || { cat "$work/both.json"; exit; }
printf '%-12s %10s %10s %8s\n' '' Yours Unchanged Change
jq -r '. as $both | {luts: "LUTs", flip_flops: "Flip-flops", block_rams: "Block RAMs", multipliers: "Multipliers",
    clock_mhz: "Clock, MHz"} | to_entries[] | [.value, $both.yours[.key], $both.unchanged[.key]] | select(.[1]) | @tsv' \
    "$work/both.json" |
    awk -F '\t' '{ printf "%-12s %10s %10s %8s\n", $1, $2, $3, $3 ? sprintf("%+.1f%%", 100 * $2 / $3 - 100) : "" }'

#!/bin/sh
# Proves, for any number of cycles, that no bit of a proof module's `broken_o` is ever set. Then shows
# that every bit of `reached_o` can be, so that its assumptions have not ruled everything out.
# Registers without an initial value start with any. A signal that is cut has any value in every cycle.
# Usage: prove.sh BUILD UNIT CONFIGURATION [SIGNAL_TO_CUT]
set -eu
build=$1 top=$2_proof name=$2_$3 cut=${4:-}
work=$build/formal/$name
abc=$build/fpga-tools/abc
mkdir -p "$work"

fail() {
    echo "FAIL $name: $1; see $work"
    exit 1
}

sources="$build/gen/heddle_pkg.sv $build/gen/$3/heddle_config_pkg.sv $(echo rtl/*/*_pkg.sv rtl/common/*.sv \
    rtl/dram/heddle_sdram_scheduler.sv rtl/core/control/heddle_barriers.sv rtl/core/control/heddle_printf_ring.sv) tests/formal/$top.sv"
save() {
    echo "design -load whole; delete -output $top/$2_o; opt_clean -purge; write_aiger -zinit $work/$1.aig"
}
"$build/fpga-tools/yosys" -p "read_slang --threads 1 --top $top $sources; proc; flatten
    ${cut:+select -assert-count 1 w:$cut; cutpoint w:$cut;} opt_clean; memory_collect; memory_map
    techmap; dffunmap; setundef -undriven -anyseq; aigmap; design -save whole
    $(save broken reached); $(save reached broken)" > "$work/yosys.log" 2>&1 || fail "Yosys failed"

solve() {
    "$abc" -c "read $work/$1.aig; strash; $2" > "$work/$1.log" 2>&1
}

count_bits() {
    solve "$1" print_stats
    sed -n 's|.*i/o = *[0-9]*/ *\([0-9]*\).*|\1|p' "$work/$1.log"
}

# These two take commands that choose the bits. Induction is enough where the module has a lemma.
by_induction() {
    solve broken "$1; bmc3 -F 3; ind -F 2"
    grep -q 'No output asserted in 3 frames' "$work/broken.log" &&
        grep -q 'Networks are equivalent' "$work/broken.log"
}

# A unit that needs a cut is large enough to gain from abstraction too.
by_search() {
    solve broken "$1; scleanup; scorr; dc2; pdr${cut:+ -t}"
    grep -q 'Property proved' "$work/broken.log"
}

if ! by_induction orpos; then
    for bit in $(seq "$(count_bits broken)"); do
        rule="cone -O $((bit - 1)) -R 1"
        by_induction "$rule" || by_search "$rule" || fail "bit $((bit - 1)) of broken_o can be set"
    done
fi

wanted=$(count_bits reached)
solve reached 'bmc3 -a -F 100'
[ "$(grep -c 'Output .* was.* asserted' "$work/reached.log")" = "$wanted" ] || fail "a case is never reached"
echo "ok $name"

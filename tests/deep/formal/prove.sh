#!/bin/sh
# Proves, for any number of cycles, the assertions of a proof module and of the unit in it. Then shows
# that every bit of `reached_o` can be set, so that the module has not ruled all real work out.
# Registers without an initial value start with any. A signal that is cut has any value in every cycle.
# Usage: prove.sh BUILD UNIT CONFIGURATION [SIGNAL_TO_CUT]
set -eu
build=$1 top=$2_proof name=$2_$3 cut=${4:-}
work=$build/formal/$name
mkdir -p "$work"

fail() {
    echo "FAIL $name: $1; see $work"
    exit 1
}

sources=$(echo "$build/gen/heddle_pkg.sv" "$build/gen/$3/heddle_config_pkg.sv" rtl/*/*_pkg.sv \
    rtl/common/*.sv rtl/dram/heddle_sdram_scheduler.sv rtl/dram/heddle_sdram_rules.sv \
    rtl/core/control/heddle_barriers.sv rtl/core/control/heddle_printf_ring.sv "tests/deep/formal/$top.sv")

# The timer's proof restarts the scheduler at any time, which the scheduler's own rules do not allow.
defines='-D HEDDLE_ASSERTIONS'
[ "$2" != refresh_timer ] || defines=''

"$build/fpga-tools/yosys" -p "read_slang --threads 1 $defines --top $top $sources; proc; flatten
    ${cut:+select -assert-count 1 w:$cut; cutpoint w:$cut;} async2sync; chformal -lower; opt_clean
    memory_collect; memory_map; techmap; dffunmap; setundef -undriven -anyseq; aigmap
    design -save whole; delete -output $top/reached_o; opt_clean -purge
    select -assert-min 1 t:\$assert; write_aiger -zinit -ywmap $work/rules.json $work/rules.aig
    design -load whole; chformal -remove; opt_clean -purge
    write_aiger -zinit $work/reached.aig" > "$work/yosys.log" 2>&1 || fail "Yosys failed"

# verdict CIRCUIT COMMANDS: prints SAT if ABC set an output, UNSAT if none can be set, else UNK.
verdict() {
    rm -f "$work/status"
    "$build/fpga-tools/abc" -c "read $work/$1.aig; strash; $2; write_status $work/status" \
        > "$work/$1.log" 2>&1
    sed -n '1s/^snl_\([A-Z]*\).*/\1/p' "$work/status"
}

# This and `search` take commands that choose the rules. Induction is enough where the module has a lemma.
by_induction() {
    [ "$(verdict rules "$1; bmc3 -F 4")" = UNK ] || return 1
    # `ind` leaves no status of its own.
    verdict rules "$1; ind -F 3" > /dev/null
    grep -q 'Networks are equivalent' "$work/rules.log"
}

search() {
    verdict rules "$1; scleanup; scorr; dc2; pdr"
}

if ! by_induction orpos; then
    index=0 undecided=''
    for rule in $(jq -r '.asserts[] | join(".") | ltrimstr("\\")' "$work/rules.json"); do
        cone="cone -O $index -R 1"
        by_induction "$cone" || case $(search "$cone") in
            UNSAT) ;;
            SAT) fail "the rule $rule can be broken" ;;
            *) undecided="$undecided $rule" ;;
        esac
        index=$((index + 1))
    done
    [ -z "$undecided" ] || fail "ABC could not decide$undecided"
    [ $index -gt 0 ] || fail "Yosys named no rule"
fi

# An AIGER file's header has the number of outputs in its fifth field.
for bit in $(seq "$(head -n 1 "$work/reached.aig" | cut -d ' ' -f 5)"); do
    [ "$(verdict reached "cone -O $((bit - 1)) -R 1; bmc3 -F 100")" = SAT ] ||
        fail "bit $((bit - 1)) of reached_o is never set"
done
echo "ok $name"

#!/bin/sh
# One-line mistakes in the RTL are each stopped by an assertion that names its rule.
#
# A build for each would take minutes. So all go into one copy of the RTL, as `mistake == n ? wrong :
# right`, and a file says which one a run has. With none, the same core must run the kernel.
. tests/support/expect.sh
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

cp -RL rtl hw "$scratch"
sed 's/^lanes.*/lanes = 2/; s/^fma_units.*/fma_units = 1/; s/^max_group_size.*/max_group_size = 8/' \
    tests/configs/tiny.ini > "$scratch/core.ini"
cat > "$scratch/rtl/core/mistake_pkg.sv" << END
package mistake_pkg;
  function automatic int chosen();
    int number, file;
    file = \$fopen("$scratch/mistake", "r");
    if (\$fscanf(file, "%d", number) != 1) \$stop;
    \$fclose(file);
    return number;
  endfunction

  int mistake = chosen();
endpackage
END

count=0

# replace FILE RIGHT WRONG: the next mistake turns the expression RIGHT in FILE into WRONG.
replace() {
    count=$((count + 1))
    file=$scratch/rtl/core/$1.sv
    text=$(cat "$file")
    expect "mistake_${count}_has_one_place" "$(grep -cF -- "$2" "$file")" 1
    printf '%s\n' "${text%%"$2"*}(mistake_pkg::mistake == $count ? ($3) : ($2))${text#*"$2"}" > "$file"
}

# plant FILE RIGHT WRONG RULE MODULE: a mistake that breaks RULE.
plant() {
    replace "$@"
    echo "$count $4 heddle_$5" >> "$scratch/expected"
}

plant front/heddle_scheduler 'batch_q & (batch_q - 1'\''b1)' "batch_q >> 2" \
    picks_one_warp_a_cycle scheduler
plant front/heddle_issue_queue '!fma_busy_q' 1 shared_unit_gets_two_cycles fpu
plant front/heddle_issue_queue '!atomics_q[1]' 1 atomics_are_never_adjacent atomic_unit
plant front/heddle_issue_queue 'waiting[MEMORY] && banks_free' banks_free never_underflows fifo
plant front/heddle_lane_select 'first_lane(candidates)' 'first_lane(~candidates)' \
    leader_is_an_active_lane lane_select
plant memory/heddle_address_fault "granule >= segment_i.first && {1'b0, granule} < segment_i.limit" \
    'granule >= segment_i.first' store_stays_in_its_segment load_store
plant memory/heddle_coalescer "differs >> LINE_SHIFT == '0" "differs >> LINE_SHIFT + 8 == '0" \
    lanes_share_the_leaders_line coalescer
plant memory/heddle_cache_tags "tags_q.oldest == way_t'(w)" 1 at_most_one_way_hits cache_tags
plant memory/heddle_cache_tags '!tags.ways[w].reserved || tags.ways[w].owner == x4.warp' 1 \
    only_its_owner_uses_a_reserved_line cache_tags
plant memory/heddle_memory_port 'request_valid_o && !request_ready_i' 0 \
    memory_request_holds_steady core
plant execute/heddle_commit 'is_print && !printf_full_i' is_print \
    nothing_is_printed_while_stopped printf_ring
plant control/heddle_events "counting && cause == counter_t'(n)" "counting && cause <= counter_t'(n)" \
    cycle_has_one_cause events
replace execute/heddle_alu 'a_i & b_i' 'a_i & b_i >> 1'

export HEDDLE_SOURCE_DIR="$scratch" HEDDLE_DEVICE="rtl:$scratch/core.ini" HEDDLE_WATCHDOG_MS=20

# run MISTAKE WORDS: of the buffer, of which the kernel uses 1024.
# shellcheck disable=SC2317 # `says` and `matches` call it.
run() {
    echo "$1" > "$scratch/mistake"
    build/bin/heddle exec tests/unit/rtl/mistakes.cl --global 16 --local 4 "a=zeros:$2" sums=zeros:16
}

says the_core_without_a_mistake_runs 0 3 run 0 1024
says the_core_without_a_mistake_stops_a_stray_store 3 'busy' run 0 32
while read -r number rule module; do
    words=1024
    [ "$rule" != store_stays_in_its_segment ] || words=32
    matches "mistake_${number}_breaks_$rule" 3 "cycle [0-9]+: the rule $rule of $module is broken" \
        run "$number" $words
done < "$scratch/expected"

# The last mistake breaks no rule, and only gives wrong values.
export HEDDLE_LOCKSTEP=1
matches lockstep_stops_a_wrong_result 3 '\(andi? .* in the RTL and .* in the model' run $count 1024
exit $status

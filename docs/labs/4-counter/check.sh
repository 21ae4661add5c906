# shellcheck shell=sh disable=SC2154,SC2034 # lab.sh reads this, and shares its variables.
hands_in='rtl hw'
hand_out() { hand_out_core; }

examine() {
    use_own_core
    set -- "$lab/splits.s" --global 6 out=uint:zeros:6
    reference right "$@" turns=1
    measure short "$@" --local 6 turns=5
    measure long "$@" --local 2 turns=700
    measure alone "$@" --local 1 turns=5
    same_results "The core still works" long right
    expect "Three warps split 5 times" "$(figure short .counters.split_branches)" "split branches" exactly 15
    expect "Three warps split 700 times" "$(figure long .counters.split_branches)" "split branches" exactly 2100
    expect "One lane never splits" "$(figure alone .counters.split_branches)" "split branches" exactly 0
}

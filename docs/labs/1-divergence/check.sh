# shellcheck shell=sh disable=SC2154,SC2034 # lab.sh reads this, and shares its variables.
hand_out() { hand_out_kernel; }

examine() {
    numbers 2048 65536 > in.txt
    set -- --global 2048 --local 128 out=zeros:2048 in=@in.txt
    measure starter "$lab/kernel.cl" "$@"
    measure yours "$folder/kernel.cl" "$@"
    same_results "The kernel computes the same" yours starter
    passes_checker "$folder/kernel.cl" "$@"
    expect "Nearly all lanes are active" "$(figure yours '100 * .lane_utilisation')" "% of the lanes" 'at least' 95
    expect "It takes fewer cycles" "$(figure yours .cycles)" cycles 'at most' "0.7 * $(figure starter .cycles)"
}

# shellcheck shell=sh disable=SC2154,SC2034 # lab.sh reads this, and shares its variables.
hand_out() { hand_out_kernel; }

examine() {
    numbers 4096 65536 > in.txt
    set -- --global 64,64 --local 16,16 out=zeros:4096 in=@in.txt
    reference right "$lab/kernel.cl" "$@"
    measure yours "$folder/kernel.cl" "$@"
    same_results "The matrix is transposed" yours right
    passes_checker "$folder/kernel.cl" "$@"
    expect "Each global access takes one transaction" "$(figure yours .counters.stall_replay)" replays exactly 0
    expect "No bank conflicts" "$(figure yours .counters.stall_conflict)" conflicts exactly 0
    expect "Only the input is read from SDRAM" "$(figure yours .counters.words_read)" "words read" exactly 4096
}

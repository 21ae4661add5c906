# shellcheck shell=sh disable=SC2154,SC2034 # lab.sh reads this, and shares its variables.
hand_out() { hand_out_kernel; }

range() {
    sed -n "s|^// *$1: *\([0-9, ]*\).*|\1|p" "$folder/kernel.cl" | head -n 1 | tr -d ' '
}

# Small whole numbers, so that the order of the sums makes no difference.
examine() {
    numbers 16384 31 > a.txt
    numbers 16384 17 > b.txt
    set -- out=zeros:16384 a=@a.txt b=@b.txt
    reference right "$lab/kernel.cl" --global 128,128 "$@"
    measure yours "$folder/kernel.cl" --global "$(range global)" --local "$(range local)" "$@"
    same_results "The product is right" yours right
    expect "Few transactions go through the cache" "$(figure yours .counters.cache_hits)" '. <= 20000'
    expect "Half of the FMA units' peak" "$(figure yours .cycles)" '. <= 2 * 128 * 128 * 128 / 8'
}

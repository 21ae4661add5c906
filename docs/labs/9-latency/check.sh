# shellcheck shell=sh disable=SC2154,SC2034 # lab.sh reads this, and shares its variables.
hand_out() { hand_out_kernel; }

examine() {
    numbers 32768 65536 > table.txt
    set -- out=zeros:512 table=@table.txt
    reference right "$lab/kernel.cl" --global 512 --local 16 "$@"
    set -- "$folder/kernel.cl" --global "$(range global)" --local "$(range local)" "$@"
    measure yours "$@"
    same_results "The kernel computes the same" yours right
    passes_checker "$@"
    expect "Every warp is resident" "$(figure yours .occupancy.resident_warps)" warps 'at least' 32
    expect "The memory is kept busy" "$(figure yours '100 * .roofline.bytes / .roofline.peak_bytes_per_cycle / .cycles')" \
        "% of the SDRAM's peak" 'at least' 70
}

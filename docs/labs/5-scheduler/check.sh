# shellcheck shell=sh disable=SC2154,SC2034 # lab.sh reads this, and shares its variables.
hands_in='rtl hw'
hand_out() { hand_out_core; }

examine() {
    numbers 1536 65536 > in.txt
    set -- "$lab/kernels.cl" --global 64 --local 64 out=zeros:64 in=@in.txt
    device=rtl:$labs/lab.ini
    for kernel in revisit compute spin; do measure "old-$kernel" "$@" --kernel $kernel; done
    use_own_core
    for kernel in revisit compute spin; do measure $kernel "$@" --kernel $kernel; done
    same_results "revisit is right" revisit old-revisit
    same_results "compute is right" compute old-compute
    same_results "No warp starves" spin old-spin
    expect "revisit is faster" "$(figure revisit .cycles)" cycles 'at most' "0.6 * $(figure old-revisit .cycles)"
    expect "compute is hardly slower" "$(figure compute .cycles)" \
        cycles 'at most' "1.25 * $(figure old-compute .cycles)"
}

#!/bin/sh
# The traces in the manual's pages on the hardware are what the RTL does. The cycle numbers in those
# pages' text and timing diagrams come from the same runs, so look at them too when this fails.
set -u
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
. tests/support/expect.sh

# compare PAGE DEVICE EXEC_ARGUMENT...: each of the page's lines of a trace starts a line of the real one.
compare() {
    page=$1 device=$2
    shift 2
    rm -f "$scratch/trace.txt"
    build/bin/heddle run --device "rtl:$device" --trace "$scratch/trace.txt" -- \
        build/bin/heddle exec "$@" > /dev/null
    grep -E '^ +[0-9]+ +[0-9]+ +[0-9a-f]+ +[01]{4}' "$page" > "$scratch/shown.txt" || echo none > "$scratch/shown.txt"
    expect "the trace in $page" "$(grep -oFf "$scratch/shown.txt" "$scratch/trace.txt")" "$(cat "$scratch/shown.txt")"
}

compare docs/hardware/tour.md tests/configs/tiny.ini docs/examples/tour.s --global 4 out=uint:zeros:4 in=uint:range:4
for unit in issue-queue load-store bank-network launches; do
    # shellcheck disable=SC2046  # The page's command is split into its arguments.
    set -- $(sed -n 's/^\$ trace //p' docs/hardware/$unit.md)
    device=$1
    shift
    compare docs/hardware/$unit.md "$device" docs/examples/units.s --kernel "$@"
done
exit $status

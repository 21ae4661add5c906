# shellcheck shell=sh disable=SC2034
# What these scripts share. Each runs in a scratch folder, and ends with `finish`.
set -u
root=$PWD
heddle=$root/build/bin/heddle
kernels=$root/tests/system/profile/kernels.cl
tiny=rtl:$root/tests/configs/tiny.ini
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
. tests/support/expect.sh
cd "$scratch" || exit

# equal NAME GOT EXPECTED: as expect, where both may come from commands that have failed.
equal() {
    expect "$1" "$2" "${3:-something}"
}

# holds NAME FILE FILTER: jq's filter gives true.
holds() {
    equal "$1" "$(jq "$3" "$2" 2>&1)" true
}

# Each line's and each instruction's counts add up to the hardware's, and those to the cycles.
# shellcheck disable=SC2016
ADDS_UP='.kernels | length > 0 and all(. as $kernel | (.instructions + [.outside]) as $rows |
    ([.counters | to_entries[] | select(.key | test("^(stall_|instructions)")) | .value] | add) == .cycles
    and (.counters | del(.words_read, .words_written) | to_entries |
        all(.key as $name | .value == ([$rows[].counters[$name] // 0] | add)))
    and ([.lines[], ($rows[] | select(.line | not)) | .cycles] | add) == .cycles)'

finish() {
    exit $status
}

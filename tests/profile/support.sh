# shellcheck shell=sh disable=SC2034
# What these scripts share. Each runs in a scratch folder, and ends with `finish`.
set -u
root=$PWD
heddle=$root/build/bin/heddle
kernels=$root/tests/profile/kernels.cl
tiny=rtl:$root/tests/configs/tiny.ini
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch" || exit
failed=0

fail() {
    printf 'FAIL %s: %s\n' "$1" "$(printf '%s' "$2" | head -c 1500 | tr '\n' '|')"
    failed=1
}

# equal NAME GOT EXPECTED
equal() {
    if [ "$2" = "$3" ] && [ -n "$2" ]; then echo "ok $1"; else fail "$1" "got '$2', expected '$3'"; fi
}

# holds NAME FILE FILTER: jq's filter gives true.
holds() {
    equal "$1" "$(jq "$3" "$2" 2>&1)" true
}

# says NAME STATUS TEXT COMMAND...
says() {
    name=$1 status=$2 text=$3
    shift 3
    output=$("$@" 2>&1)
    got=$?
    case $got:$output in
        "$status":*"$text"*) echo "ok $name" ;;
        *) fail "$name" "status $got, and: $output" ;;
    esac
}

# Each line's and each instruction's counts add up to the hardware's, and those to the cycles.
# shellcheck disable=SC2016
ADDS_UP='.kernels | length > 0 and all(. as $kernel | (.instructions + [.outside]) as $rows |
    ([.counters | to_entries[] | select(.key | test("^(stall_|instructions)")) | .value] | add) == .cycles
    and (.counters | del(.words_read, .words_written) | to_entries |
        all(.key as $name | .value == ([$rows[].counters[$name] // 0] | add)))
    and ([.lines[], ($rows[] | select(.line | not)) | .cycles] | add) == .cycles)'

finish() {
    exit $failed
}

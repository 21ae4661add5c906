#!/bin/sh
# Spoils the answers of both PoCL's methods, to show that the comparison notices and saves the kernel.
set -u
folder=$(mktemp -d)
trap 'rm -r "$folder"' EXIT
. tests/support/expect.sh

compare() {
    build/tests/deep/random/compare --folder "$folder" --seeds 7 --optimised "$@" > "$folder/log"
}

spoil() {
    printf wrong | dd of="$1" conv=notrunc status=none
}

compare model:icebreaker
expect "the true answers pass" $? 0
spoil "$folder"/*.answer
compare model:icebreaker
expect "the second method settles a mismatch" "$? $(grep -c 'two methods differ' "$folder/log")" "0 1"
spoil "$folder"/cbs/*.answer
compare model:icebreaker
expect "a mismatch names its seed" "$? $(grep -c '^FAIL seed 7 ' "$folder/log")" "1 1"
expect "a mismatch saves its source" "$(grep -c 'void k7(' "$folder/seed-7.cl")" 1
exit $status

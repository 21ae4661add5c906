#!/bin/sh
# Spoils one of PoCL's answers, to show that the comparison notices and saves the kernel.
set -u
folder=$(mktemp -d)
trap 'rm -r "$folder"' EXIT
. tests/support/expect.sh

compare() {
    build/tests/random/compare --folder "$folder" --seeds 7 --optimised "$@" > "$folder/log"
}

compare model:icebreaker
expect "the true answers pass" $? 0
for answer in "$folder"/*.answer; do
    printf wrong | dd of="$answer" conv=notrunc status=none
done
compare model:icebreaker
expect "a mismatch names its seed" "$? $(grep -c '^FAIL seed 7 ' "$folder/log")" "1 1"
expect "a mismatch saves its source" "$(grep -c 'void k7(' "$folder/seed-7.cl")" 1
exit $status

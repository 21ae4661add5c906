#!/bin/sh
# Spoils one of PoCL's answers, to show that the comparison notices and saves the kernel.
set -eu
folder=$(mktemp -d)
trap 'rm -r "$folder"' EXIT

compare() {
    build/tests/random/compare --folder "$folder" --seeds 7 --optimised "$@" > "$folder/log"
}

compare model:icebreaker
for answer in "$folder"/*.answer; do
    printf wrong | dd of="$answer" conv=notrunc status=none
done
if ! compare model:icebreaker && grep -q '^FAIL seed 7 ' "$folder/log" &&
    grep -q 'void k7(' "$folder/seed-7.cl"; then
    echo 'ok a mismatch names its seed and saves its source'
else
    echo 'FAIL a mismatch names its seed and saves its source: the comparison printed'
    cat "$folder/log"
    exit 1
fi

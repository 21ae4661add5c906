#!/bin/sh
# labs.sh LAB...: a lab's check fails on its starter, and passes on its solution.
. tests/system/profile/support.sh
unset MAKEFLAGS MAKELEVEL
lab=$root/docs/labs/lab.sh

for number; do
    "$lab" start "$number" "lab$number"
    "$lab" check "$number" "lab$number" > starter.json 2> log
    equal "lab $number fails on its starter" $? 1
    holds "lab $number's starter runs, and lacks only the task" starter.json \
        '.tests[0].status == "passed" and .score < (.tests | length)'
    "$lab" solve "$number" "lab$number"
    "$lab" check "$number" "lab$number" > solution.json 2> log
    equal "lab $number passes on its solution" "$? $(jq -c '[.tests[] | select(.score == 0)]' solution.json)" '0 []'
done
finish

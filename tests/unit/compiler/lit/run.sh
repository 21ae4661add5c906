#!/bin/sh
# run.sh [FILE or FOLDER]...
#
# Runs tests with LLVM's lit, and gives each verdict in the words of our test runner.
[ $# -gt 0 ] || set -- "$(dirname "$0")"
report=$(/usr/bin/python3 -B /usr/lib/llvm-19/build/utils/lit/lit.py --verbose --workers 1 "$@" 2>&1)
status=$?
printf '%s\n' "$report" | sed -E \
    -e 's/^PASS: heddle :: ([^ ]+) .*/ok \1/' \
    -e 's/^([A-Z]+): heddle :: ([^ ]+) .*/FAIL \2: lit says \1/'
exit $status

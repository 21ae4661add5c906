# shellcheck shell=sh disable=SC2034 # The script that reads this ends with `exit $status`.
status=0

# fail NAME WHY
fail() {
    printf 'FAIL %s: %s\n' "$1" "$(printf '%s' "$2" | head -c 4000 | tr '\n' '|')"
    status=1
}

# expect NAME GOT EXPECTED
expect() {
    if [ "$2" = "$3" ]; then echo "ok $1"; else fail "$1" "got '$2', expected '$3'"; fi
}

# says NAME STATUS TEXT COMMAND...: the command exits so, and prints the text. It leaves $output.
says() {
    judge_output has_text "$@"
}

# matches NAME STATUS PATTERN COMMAND...: the same for an extended regular expression, with the
# lines joined by spaces.
matches() {
    judge_output has_pattern "$@"
}

has_text() {
    case $output in *"$1"*) ;; *) false ;; esac
}

has_pattern() {
    printf '%s' "$output" | tr '\r\n' '  ' | grep -qE -- "$1"
}

judge_output() {
    case_test=$1 case_name=$2 case_status=$3 case_text=$4
    shift 4
    output=$("$@" 2>&1 < /dev/null)
    got=$?
    if [ $got = "$case_status" ] && $case_test "$case_text"; then
        echo "ok $case_name"
    else
        fail "$case_name" "status $got, and: $output"
    fi
}

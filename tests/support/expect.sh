# shellcheck shell=sh disable=SC2034 # The script that reads this ends with `exit $status`.
status=0

# expect NAME GOT EXPECTED
expect() {
    if [ "$2" = "$3" ]; then
        echo "ok $1"
    else
        echo "FAIL $1: got '$2', expected '$3'" | tr '\n' ' '
        echo
        status=1
    fi
}

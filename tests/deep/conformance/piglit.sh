#!/bin/sh
# Runs the OpenCL tests of Debian's piglit package on $HEDDLE_DEVICE, one at a time.
# Usage: piglit.sh LOG_FOLDER [EVERY [TEXT]]: every EVERY-th test whose name contains TEXT.
set -u
logs=$1 every=${2:-1} only=${3:-}
excluded=$(dirname "$0")/excluded.txt
for piglit in /usr/lib/*/piglit; do break; done
if [ ! -x "$piglit/bin/cl-program-tester" ]; then
    echo "piglit is not installed; its Debian package has the same name" >&2
    exit 1
fi

# piglit skips every test when there is no device.
build/bin/heddle run --allow-no-kernel -- true || exit 1

list_tests() (
    cd "$piglit" || exit
    {
        find bin -name 'cl-api-*' -o -name 'cl-custom-*' -o -name 'cl-program-*' ! -name '*-tester'
        find tests/cl/program generated_tests/cl -name '*.cl' -o -name '*.program_test'
    } | LC_ALL=C sort | grep -F -- "$only" | awk -v every="$every" '(NR - 1) % every == 0'
)

verdict_of() {
    case $1 in
    bin/*) set -- "$piglit/$1" ;;
    *) set -- "$piglit/bin/cl-program-tester" "$piglit/$1" ;;
    esac
    timeout 1800 build/bin/heddle run --allow-no-kernel -- "$@" > "$log" 2>&1 < /dev/null
    sed -n 's/^PIGLIT: {"result": "\([a-z]*\)".*/\1/p' "$log" | tail -n 1
}

mkdir -p "$logs"
passed=0 failed=0 skipped=0 left_out=0
for test in $(list_tests); do
    if cut -d ' ' -f 1 "$excluded" | grep -qxF -- "$test"; then
        left_out=$((left_out + 1))
        echo "excluded $test"
        continue
    fi
    log=$logs/$(echo "$test" | tr / _).log
    case $(verdict_of "$test") in
    pass) passed=$((passed + 1)) && echo "ok $test" ;;
    skip) skipped=$((skipped + 1)) && echo "skipped $test" ;;
    *) failed=$((failed + 1)) && echo "FAIL $test: see $log" ;;
    esac
done
echo "$passed passed, $failed failed, $skipped skipped by piglit, $left_out excluded"
[ "$failed" = 0 ] && [ "$passed" != 0 ]

# shellcheck shell=sh disable=SC2034,SC2154 # lab.sh reads this, and shares its variables.
# What a lab's check.sh uses. That defines `hand_out` and `examine`, and may set `hands_in`.
heddle=$root/build/bin/heddle
device=rtl:ulx3s
hands_in=kernel.cl

# A grader allows ten minutes. One command gets a part of them, so that the others can still run.
deadline=$(($(date +%s) + ${LAB_SECONDS:-540}))
step_seconds=120

# ---- Starters ----

hand_out_kernel() {
    cp "$lab/kernel.cl" "$folder"
}

hand_out_core() {
    mkdir "$folder/hw"
    cp -RL "$root/rtl" "$labs/lab.ini" "$folder"
    cp "$root/hw/isa.ini" "$root/hw/machine.ini" "$folder/hw"
}

use_own_core() {
    device=rtl:${1:-$labs/lab.ini}
    export HEDDLE_SOURCE_DIR="$folder"
}

# ---- Running ----

# numbers COUNT LIMIT: the same irregular numbers every time. A seed of 65536 would repeat itself.
numbers() {
    awk -v count="$1" -v limit="$2" \
        'BEGIN { for (x = count % 65536; count--;) { x = (x * 75 + 74) % 65537; print x % limit } }'
}

# attempt NAME COMMAND...: runs it within the time. After a failure NAME.why has the reason.
attempt() {
    step=$1 seconds=$((deadline - $(date +%s)))
    shift
    [ "$seconds" -le "$step_seconds" ] || seconds=$step_seconds
    [ "$seconds" -ge 1 ] || seconds=1
    limit=$(($(date +%s) + seconds))
    timeout -k 2 "$seconds" "$@" > "$step.log" 2>&1 < /dev/null && return
    case $?,$(($(date +%s) < limit)) in
        124,* | 137,0) echo "It was stopped after $seconds s of the grader's time." ;;
        137,1) echo "It was killed, most likely for using more memory than the grader has." ;;
        *) grep -v -e 'its simulator, which' -e 'KiB of C++' -e ': built in' "$step.log" |
            sed '/^heddle: .* failed$/,$d' | head -n 12 ;;
    esac > "$step.why"
    cat "$step.why" >> messages
    return 1
}

# measure NAME ARGUMENT...: profiles `heddle exec` into NAME.json, and saves `out` in NAME.txt.
# After a failure both are missing, which fails the tests that read them.
measure() {
    name=$1
    shift
    attempt "$name" env HEDDLE_WATCHDOG_MS=30 "$heddle" run --device "$device" --profile "$name.json" -- \
        "$heddle" exec --save "out=$name.txt" "$@" || rm -f "$name.json" "$name.txt"
}

# reference NAME ARGUMENT...: the same on the unchanged model, for the right results.
reference() {
    name=$1
    shift
    env -u HEDDLE_SOURCE_DIR -u HEDDLE_LOCKSTEP \
        "$root/build/bin/heddle" exec --device model:ulx3s --save "out=$name.txt" "$@" >&2
}

# range global|local: from the comment at the top of the student's kernel.
range() {
    sed -n "s|.*// *$1: *\([0-9, ]*\).*|\1|p" "$folder/kernel.cl" | head -n 1 | tr -d ' '
}

# Sets `global` and `local`. A range that was changed only in the student's command is a usual slip.
read_range() {
    global=$(range global) local=$(range local)
    hint="
The check ran it with --global '$global' --local '$local', from the lines \`// global:\` and \`// local:\` of kernel.cl."
}

# figure NAME FILTER: of the profile's kernel, or null.
figure() {
    jq ".kernels[0] | $2" "$1.json" 2> /dev/null || echo null
}

# ---- Tests. One earns its point only if all before it have passed. ----

right=true hint=

# Right results are a condition, and earn nothing: the starter has them too.
points_for_results=0

# record TITLE true|false TEXT [POINTS]
record() {
    jq -n --arg name "$1" --argjson passed "$2" --arg output "$3" --argjson points "${4:-1}" \
        '{$name, score: (if $passed then $points else 0 end), max_score: $points,
          status: (if $passed then "passed" else "failed" end), $output}' >> tests.json
    $2 || right=false
}

accept() {
    record "$1" true "$2" $points_for_results
}

refuse() {
    record "$1" false "$2" $points_for_results
}

# same_results TITLE NAME REFERENCE
same_results() {
    if [ ! -f "$2.txt" ]; then
        refuse "$1" "It did not run to its end. $(cat "$2.why" 2> /dev/null)$hint"
    elif cmp -s "$2.txt" "$3.txt"; then
        accept "$1" "Every element is right"
    else
        xargs -n 4096 < "$3.txt" | tr ' ' '\n' > wanted
        refuse "$1" "$(xargs -n 4096 < "$2.txt" | tr ' ' '\n' | paste - wanted | awk -F '\t' '
            $1 "" != $2 "" && !wrong++ { first = "out[" NR - 1 "] is " $1 ", but should be " $2 }
            END { print first "; " wrong + 0 " of " NR " elements are wrong" }')$hint"
    fi
}

# passes_checker ARGUMENT...: a race can give right results in one order of warps.
passes_checker() {
    title="The checker finds no race, overrun or unset value"
    if attempt checked env HEDDLE_ESTIMATE=0 HEDDLE_WATCHDOG_MS=10000 \
        "$heddle" exec --device model:ulx3s --check --save out=checked.txt "$@"; then
        accept "$title" "It found nothing"
    else
        refuse "$title" "$(cat checked.why)"
    fi
}

# expect TITLE VALUE UNIT 'at most'|'at least'|exactly LIMIT, where the limit may be a sum or product.
expect() {
    verdict=$(jq -n --argjson value "$2" --arg unit "$3" --arg relation "$4" --argjson right "$right" "
        (try ($5) catch null) as \$limit | def shown: if . < 1000 then . * 100 | round / 100 else floor end;
        if \$value == null or \$limit == null then [false, \"It could not be measured\"] else
        {\"at most\": (\$value <= \$limit), \"at least\": (\$value >= \$limit), exactly: (\$value == \$limit)}[\$relation]
        as \$met | [\$met and \$right, \"Measured \\(\$value | shown) \\(\$unit); wanted \\(\$relation) \\(\$limit | shown)\" +
        if \$met and (\$right | not) then \". That counts once the tests above pass\" else \"\" end] end")
    record "$1" "$(printf '%s' "$verdict" | jq '.[0]')" "$(printf '%s' "$verdict" | jq -r '.[1]')"
}

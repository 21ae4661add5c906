#!/bin/sh
# `heddle run` passes no launch that did not end, and keeps what it recorded.
. tests/system/command/support.sh
leaver=$root/build/tests/system/command/leaver

failed_kernels() {
    xmllint --xpath '//testcase[@classname = "kernel" and failure]/@name' "$1" 2> /dev/null | xargs
}

for way in exit _exit child; do
    matches "$way" 3 'kernel endless had not ended.*Call clFinish' \
        heddle run --allow-no-kernel --junit "$way.xml" -- "$leaver" "$way"
    expect "${way}_in_junit" "$(failed_kernels "$way.xml")" name=endless
done
says a_later_launch_of_a_kernel_that_passed 3 'kernel quick had not ended' heddle run -- "$leaver" again
says a_cancelled_launch_has_ended 0 '' heddle run -- "$leaver" cancel
says a_forked_child_owes_nothing 0 '' heddle run -- "$leaver" fork

# interrupt SIGNAL OPTION...: once the endless kernel has been saved. Leaves $exited.
interrupt() {
    signal=$1
    shift
    mkdir "$signal"
    TMPDIR=$PWD/$signal env --default-signal heddle run "$@" -- "$leaver" wait > log 2>&1 &
    until [ -e "$(echo "$signal"/*/running-*)" ] || ! kill -0 $!; do sleep 0.05; done
    kill -s "$signal" $!
    wait $!
    exited=$?
}

for case in INT:130:model TERM:143:rtl HUP:129:model; do
    interrupt "${case%%:*}" --device "${case##*:}:icebreaker" --junit cut.xml --profile cut.json --trace cut.txt
    expect "$signal" "$signal:$exited $(failed_kernels cut.xml)" "${case%:*} name=endless"
    expect "${signal}_keeps_the_profile" "$(jq -c '[.cut_short, (.kernels[] | .name, .launches, .unfinished,
        .cycles > 0 and .cycles == ([.lines[], .outside, (.instructions[] | select(.line | not)) | .cycles] | add))]' cut.json)" \
        '[true,"quick",3,0,true,"endless",1,1,true]'
    expect "${signal}_keeps_the_trace" "$(grep -c '^# kernel endless' cut.txt)" 1
    expect "${signal}_leaves_no_litter" "$(ls -A "$signal")" ''
done

heddle run --junit old.xml --profile old.json -- "$leaver" cancel
cp old.json copy.json
# shellcheck disable=SC2016 # The inner shell expands it.
says killed_outright 137 '' env TMPDIR="$PWD" heddle run --junit old.xml --profile old.json -- \
    sh -c 'until grep -q failure\  old.xml; do sleep 0.05; done; kill -KILL $PPID'
says leaves_no_old_pass 0 'has not ended, or was killed' cat old.xml
says and_the_old_profile_whole 0 '' cmp old.json copy.json

# Later versions of ocl-icd read both variables, and would list the platform twice.
# shellcheck disable=SC2016
says one_way_to_the_platform 0 "<>$root/build/lib/libheddle.so<>" env OCL_ICD_FILENAMES=other.so \
    heddle run --allow-no-kernel -- sh -c 'echo "<>${OCL_ICD_FILENAMES-}$(cat "$OCL_ICD_VENDORS"/*.icd)<>"'
exit $status

#!/bin/sh
# `heddle exec`, and `heddle run` with exec as its program.
# shellcheck disable=SC2016 # Messages quote names in backticks.
set -u
heddle=$PWD/build/bin/heddle
configs=$PWD/hw/configs
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
. tests/support/expect.sh
cd "$scratch" || exit
export HEDDLE_DEVICE=model:icebreaker

cat > all.cl << 'END'
typedef struct { int a, b; } pair;
kernel void scale(global const float *x, global float *y, float a) {
    y[get_global_id(0)] += a * x[get_global_id(0)];
}
kernel void mixed(global long *out, local char *tile, uchar3 v, pair p, global int *none) {
    tile[2] = v.z;
    out[get_global_id(1) - 5] = tile[2] + p.b + !none;
}
kernel void stuck(global volatile int *flag) {
    if (get_global_id(0) < 4)
        while (!*flag) {}
    barrier(CLK_GLOBAL_MEM_FENCE);
}
kernel void order(global int *turn, global int *out) {
    out[get_global_id(0)] = atomic_inc(turn);
}
kernel void collide(global int *out, local int *tile) {
    out[0] = tile[0] = get_global_id(0);
}
END
scale="$heddle exec all.cl --kernel scale --global 4"

# shellcheck disable=SC2086 # $scale is several words.
{
    says numbers_from_flags 0 'y = 0.1 1.5 0.100000024 -2.5' $scale x=range:4 y=0.1,1,-0.9,-4 a=0.5f --print x --print y
    says only_outputs_are_printed 0 '' $scale x=range:4 y=zeros:4 a=2
    expect and_nothing_else "$output" 'y = 0 2 4 6'
    says a_long_buffer_is_cut 0 '0 ... (--print y shows all)' $scale x=range:4 y=zeros:300 a=2
    says every_kind_of_argument 0 'out = 44 44 -9000000000' $heddle exec all.cl --kernel mixed --global 1,2 \
        --local 1x1 --offset 0,5 out=0,0,-9000000000 tile=3 v=1,2,0x03 p=int:7,40 none=null
    says cycles 0 ' cycles' $scale x=range:4 y=zeros:4 a=2 --cycles

    printf '\357\273\277# caf\303\251\r\n1; 2\r\n\r\n3;4' > in.CSV
    says saves 0 '' $scale x=@in.CSV y=zeros:4 a=2 --save y=out.bin --save y=out.txt
    says what_was_saved_loads 0 'y = 4 8 12 16' $scale x=@out.bin y=@out.txt a=1
    says saving_to_a_full_disk 1 'No space left' $scale x=range:4 y=zeros:4 a=2 --save y=/dev/full

    says missing_argument 2 '`a` (float) needs a value' $scale x=range:4 y=zeros:4
    says unknown_argument 2 'no argument `b`; it has: x y a' $scale b=1
    says repeated_argument 2 '`a` is given twice' $scale a=1 a=1
    says not_a_number 2 'number 2, `two`, is not a float' $scale x=1,two
    says out_of_range 2 'not an unsigned integer of 8 bits' $heddle exec all.cl --kernel mixed v=1,2,256
    says wrong_size 2 'takes 4 bytes, and this value has 8' $scale a=1,2
    says unknown_type 2 'put one first' $heddle exec all.cl --kernel mixed p=1,2
    says too_large 2 '4000000000 elements' $scale x=zeros:4000000000
    says data_from_a_pipe 0 'y = 2 4 6 8' sh -c 'cat out.bin | "$@"' - $scale x=@/dev/stdin y=zeros:4 a=1
    says endless_data 2 'cannot read /dev/zero: File too large' $scale x=@/dev/zero
    says folder_for_data 2 'cannot read .: Is a directory' $scale x=@.
    says missing_data 2 'cannot read none.bin: No such file' $scale x=@none.bin
    says not_a_buffer 2 '`a` is not a buffer' $scale x=range:4 y=zeros:4 a=2 --print a
    says bad_sizes 2 '`4,0` is not one to three sizes' $scale --local 4,0
    says refused_launch 1 'clEnqueueNDRangeKernel: CL_INVALID_WORK_GROUP_SIZE: local size 3' $scale --local 3 x=range:4 y=zeros:4 a=2
    says which_kernel 2 'with --kernel: scale mixed' $heddle exec all.cl
    says missing_source 1 'cannot read none.cl' $heddle exec none.cl
    says checked 3 'read at byte 12 of `x` (global, 12 bytes)' $scale --check x=range:3 y=zeros:4 a=2
    says checked_access 3 'read-only memory' $scale --check x=range:4 y=ro:zeros:4 a=2

    printf '.kernel k\nk: li r0, 5\ntrap r0, 2\n' > trap.S
    printf '.kernel k\nk: .word 0\n' > illegal.S
    says trap 3 'trap: the kernel stopped itself with code 7' $heddle exec trap.S
    says illegal_instruction 3 'illegal instruction: icebreaker has none like that' $heddle exec illegal.S

    # ---- Files as other editors save them ----
    printf '\357\273\277// caf\303\251, caf\351\r\n\r\nkernel void k(global int *p) {\r\n  *p = 1; }' > odd.cl
    printf '\357\273\277# caf\303\251, caf\351\r\n.kernel k\r\n.argument p, global\r\nk: mov r0, c22\r\nstw [r0], r0\r\nexit' > odd.S
    { printf '\357\273\277; caf\351\r\n' && sed 's/$/\r/' "$configs/icebreaker.ini" | head -c -2; } > odd.ini
    says odd_source 3 "at odd.cl:4:6
      *p = 1; }" $heddle exec --device model:odd.ini odd.cl p=null
    says odd_assembly 3 "at odd.S:5:1
      stw [r0], r0" $heddle exec odd.S p=null
    printf '\r\nwarps = many' >> odd.ini
    says odd_configuration 1 "odd.ini:$(grep -c '' odd.ini): warps" $heddle exec --device model:odd.ini odd.cl

    # ---- heddle run ----
    says clean_run 0 'y = ' $heddle run --junit clean.xml -- $scale x=range:4 y=zeros:4 a=2
    says its_junit 0 'tests="2" failures="0"' cat clean.xml
    says no_kernel 4 'no kernel ran' $heddle run -- true
    says ignored_fault 3 '1 launch failed' $heddle run --junit fault.xml -- sh -c '"$@"; true' - $heddle exec odd.cl p=null
    says its_junit_names_the_fault 0 '<failure message="null pointer: 4-byte write at 0x0">' cat fault.xml
    says own_status_comes_first 9 '1 launch failed' $heddle run -- sh -c '"$@"; exit 9' - $heddle exec odd.cl p=null
    says crash 139 'ended by signal 11' $heddle run -- sh -c 'kill -SEGV $$'
    says signals_are_passed_on 5 '' $heddle run -- sh -c 'trap "exit 5" TERM; kill $PPID; while :; do sleep 0.1; done'
    echo 'exit 6' > plain && chmod +x plain
    says script_without_interpreter 6 '' $heddle run --junit status.xml -- ./plain
    says its_junit_has_the_status 0 'exited with status 6' cat status.xml
    says odd_name 127 'cannot run' $heddle run --junit name.xml -- "$(printf '<\351&\001"')"
    says its_junit_is_xml 0 'name="&lt;?&amp;?&quot;"' cat name.xml
    says junit_on_a_full_disk 1 'No space left' $heddle run --allow-no-kernel --junit /dev/full -- true
    says junit_in_no_folder 1 'cannot write none/a.xml' $heddle run --junit none/a.xml -- true
    says bad_timeout 2 'takes seconds' $heddle run --timeout soon -- true
    says timeout_outside_a_kernel 124 'stopped after 0.1 s' $heddle run --timeout 0.1 -- sleep 600

    for HEDDLE_DEVICE in model:icebreaker rtl:icebreaker; do
        # On a loaded machine, the kernel may not have started when the time is up.
        for seconds in 1 4 16 64; do
            $heddle run --timeout $seconds -- $heddle exec all.cl --kernel stuck --local 8 flag=0 > stuck.txt 2>&1 < /dev/null
            exited=$?
            if grep -q 'all.cl:12:' stuck.txt; then break; fi
        done
        says "timeout_$HEDDLE_DEVICE" 0 "124 kernel stuck was still running warp 0, 1 at all.cl:11 warp 2, 3 at all.cl:12" \
            echo $exited "$(grep -o 'kernel stuck.*\|warp ., .\|at all.cl:[0-9]*' stuck.txt | xargs)"

        order="$heddle exec all.cl --kernel order --local 16 turn=0 out=zeros:16"
        orders=$(for seed in 0 1 2 3 3; do $order --shuffle $seed | xargs; done)
        expect "a_seed_gives_one_order_$HEDDLE_DEVICE" "$(echo "$orders" | sort -u | grep -c 'turn = 16')" 4

        collide="$heddle exec all.cl --check --kernel collide --local 4 out=0 tile=1"
        says "races_$HEDDLE_DEVICE" 3 'data race' $collide
        says "races_can_be_allowed_$HEDDLE_DEVICE" 0 'out = ' env HEDDLE_RACES=0 $collide
    done
    says bad_seed 2 '--shuffle takes a seed' $order --shuffle x
    says bad_seed_in_the_environment 2 'HEDDLE_SHUFFLE is `x`' env HEDDLE_SHUFFLE=x $order
}
exit $status

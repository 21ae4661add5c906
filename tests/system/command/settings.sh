#!/bin/sh
# Every setting is understood or refused.
# shellcheck disable=SC2016 # Messages quote names in backticks.
. tests/system/command/support.sh
cr=$(printf '\r')
cat > k.cl << 'END'
kernel void overrun(global int *a) { a[1] = 1; }
kernel void collide(global int *a) { *a = get_global_id(0); }
kernel void spin(global volatile int *a) { while (!*a) {} }
kernel void order(global int *a) { a[1 + get_global_id(0)] = atomic_inc(a); }
END

# with KERNEL VARIABLE=VALUE...
with() {
    kernel=$1
    shift
    case $kernel in
    order) env "$@" heddle exec k.cl --kernel order --local 16 a=zeros:17 ;;
    *) env "$@" heddle exec k.cl --kernel "$kernel" --local 2 a=0 ;;
    esac
}

n=0
for value in 1 true ON Yes ' 1 ' "true$cr" 2; do
    says "on_$((n += 1))" 3 'out of bounds' with overrun "HEDDLE_CHECK=$value"
done
for value in 0 FALSE Off no " 0$cr"; do
    says "off_$((n += 1))" 0 'a = 0' with overrun "HEDDLE_CHECK=$value"
    says "races_off_$n" 0 'a = ' with collide HEDDLE_CHECK=1 "HEDDLE_RACES=$value"
done
says blank_is_the_default 3 'data race' with collide HEDDLE_CHECK=1 "HEDDLE_RACES=$cr"
says milliseconds_in_blanks 3 watchdog with spin "HEDDLE_WATCHDOG_MS= 0.5$cr"
says watchdog_off 0 'a = ' with collide HEDDLE_WATCHDOG_MS=off
says watchdog_past_the_counter 3 'counts up to' with collide HEDDLE_WATCHDOG_MS=99999999999
expect seed_in_blanks "$(with order "HEDDLE_SHUFFLE= 7$cr")" "$(with order HEDDLE_SHUFFLE=7)"
expect shuffle_on "$(with order HEDDLE_SHUFFLE=true)" "$(with order HEDDLE_SHUFFLE=1)"

mkdir home
for folder in \~"/kept$cr" off On; do
    XDG_CACHE_HOME=$PWD/home HOME=$PWD/home HEDDLE_CACHE_DIR=$folder heddle run -- "$root/build/examples/demo" > /dev/null
done
expect folders "$(echo * home/*)" 'home k.cl home/heddle home/kept'

for setting in CHECK=sometimes EXPLAIN=-1 RACES=none LOCKSTEP=o STRESS='1 1' SHUFFLE=1.5 \
    SHUFFLE=4294967296 WATCHDOG_MS=2s WATCHDOG_MS=0,5 WATCHDOG_MS=on WATCHDOG_MS=1.2.3 WATCHDOG_MS=.; do
    says "refuses_$((n += 1))" 2 "HEDDLE_${setting%=*} is \`${setting#*=}\`; give " with collide "HEDDLE_$setting"
done
says nothing_runs 2 'true, on or yes' env HEDDLE_CHECK=sure heddle run -- touch ran
expect and_nothing_ran "$(echo ra*)" 'ra*'
says the_library_refuses_too 0 'no device is offered: HEDDLE_CHECK is `sure`' \
    heddle run --allow-no-kernel -- env HEDDLE_CHECK=sure clinfo -l
expect and_has_no_device "$(echo "$output" | grep -c 'Device #')" 0

for slip in HEDDLE_CHEK:CHECK heddle_check:CHECK HEDDLE_WATCHDOG:WATCHDOG_MS HEDDLE_LOCK_STEP:LOCKSTEP \
    HEDDLE_SHUFFLE_SEED:SHUFFLE; do
    says "slip_${slip%:*}" 2 "no setting ${slip%:*}; write HEDDLE_${slip#*:}" with collide "${slip%:*}=1"
done
says beside_the_right_name 0 'the nearest is HEDDLE_DEVICE' with collide HEDDLE_DEVICES=a
says users_own 0 'HEDDLE_VERSION is no setting' env HEDDLE_VERSION=1 heddle run -- heddle exec k.cl --kernel collide a=0
expect said_once "$(echo "$output" | grep -c HEDDLE_VERSION)" 1
says not_for_this_device 0 'HEDDLE_LOCKSTEP has no effect on a model: device' with collide HEDDLE_LOCKSTEP=1
says races_without_checking 0 'HEDDLE_RACES has no effect without' with collide HEDDLE_RACES=1

cd "$root" || exit
expect the_manual_lists_them_all "$(sed -n 's/^| `\(HEDDLE_[A-Z0-9_]*\)` |.*/\1/p' docs/guide/runtime.md | sort)" \
    "$(sed -n 's/^ *\[HD_SETTING_.*{"\(HEDDLE_[A-Z0-9_]*\)".*/\1/p' host/base/settings.c | sort)"
expect one_file_reads_them "$(grep -rlE 'getenv\("HEDDLE_' host compiler sim)" ''
exit $status

#!/bin/sh
# Runs one fuzz target from its seeds, with libFuzzer's options. An input that fails stays in the
# folder, and the target repeats the failure when it is given that file.
# Usage: run.sh BUILD TARGET FOLDER OPTION...
set -eu
build=$1 target=$2 folder=$3
shift 3
mkdir -p "$folder/corpus"

seed() { printf '%b' "$2" > "$folder/corpus/$1"; }
case $target in
binary) cp "$build/fuzz/binary.elf" "$folder/corpus" ;;
config) cp hw/configs/*.ini "$folder/corpus" ;;
link) head -c 100 /dev/zero > "$folder/corpus/all-is-well" ;;
options) seed many '-D A=1 -DB="x y" -I dir -cl-std=CL1.2 -cl-opt-disable -w -Werror -g' ;;
printf) seed many '%-8.3f %v4hlx %*s %n %c %p%%\n\0\011abcd\0130abcd\010\01\0\0\0\012\0\0\0\0' ;;
esac

if "$build/fuzz/$target" -close_fd_mask=3 -timeout=60 -print_final_stats=1 \
    -artifact_prefix="$folder/" "$@" "$folder/corpus" > "$folder/log" 2>&1; then
    echo "ok fuzz_$target, $(grep '^Done' "$folder/log")"
else
    echo "FAIL fuzz_$target: see $folder/log"
    exit 1
fi

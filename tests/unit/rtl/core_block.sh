#!/bin/sh
# Usage: core_block.sh CONFIG.ini [unset]. Runs core_block_tb.v under Icarus Verilog, on the core as
# `make verilog` writes it for that configuration. With `unset` its flip-flops lose their initial values.
set -eu
name=$(basename "$1" .ini)
core=build/verilog/$name/heddle_core.v
work=$(mktemp -d)
trap 'rm -r "$work"' EXIT

build/bin/heddle-cc --board "$1" tests/unit/rtl/core_block.cl -o "$work/kernel"
{
    sed -n 's/^#define HD_\([A-Z_0-9]*\) \([0-9][0-9a-fx]*\)$/\1 \2/p' build/gen/heddle_hw.h | sed "s/ 0x/ 32'h/"
    sed -n 's/.*int unsigned \([A-Z_]*\) = \([0-9]*\);/\1 \2/p' "build/gen/$name/heddle_config_pkg.sv"
    for section in .text .heddle.kernels .heddle.arguments .heddle.literals; do
        stem=${section##*.}
        objcopy -I elf32-little --dump-section "$section=$work/section" "$work/kernel" "$work/copy"
        od -An -v -tx4 -w4 --endian=little "$work/section" > "$work/$stem.hex"
        echo "${stem}_WORDS $(wc -l < "$work/$stem.hex")" | tr '[:lower:]' '[:upper:]'
    done
} | sed 's/^/`define /' > "$work/constants.vh"

unset_state=0
if [ "${2-}" = unset ]; then
    sed 's/^\(  reg .*\) = .*;$/\1;/' "$core" > "$work/core.v"
    cmp -s "$core" "$work/core.v" && echo "FAIL unset: found no initial value to remove"
    core=$work/core.v unset_state=1
fi

iverilog -g2005 -Pcore_block_tb.UNSET_STATE=$unset_state -I "$work" -o "$work/soc" \
    tests/unit/rtl/core_block_tb.v "$core"
cd "$work"
vvp -n soc | tee log
grep -q '^ok the test ends' log && ! grep -q ^FAIL log

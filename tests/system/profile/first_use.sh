#!/bin/sh
# Simulators that are built on first use, from an installed tree; waves; and heddle sweep.
. tests/system/profile/support.sh
unset MAKEFLAGS MAKELEVEL

prefix="$scratch/my prefix"
make -C "$root" --old-file=all install PREFIX="$prefix" > log 2>&1 || fail install "$(cat log)"
equal the_installed_tree_has_no_links "$(find "$prefix/share/heddle/source" -type l | wc -l)" 0
heddle=$prefix/bin/heddle
export HEDDLE_CACHE_DIR="$scratch/my cache"
sed 's/^lanes.*/lanes = 1/; s/^warps.*/warps = 2/' "$root/hw/configs/icebreaker.ini" > 'my core.ini'
set -- "$heddle" exec "$kernels" --kernel diverge --global 2 out=zeros:2 turns=3

HEDDLE_DEVICE='rtl:my core.ini' "$@" > first 2>&1 &
HEDDLE_DEVICE='rtl:my core.ini' "$@" > second 2>&1
equal one_of_two_processes_succeeds $? 0
wait $!
equal the_other_succeeds_too $? 0
equal only_one_of_them_builds "$(cat first second | grep -c 'my core.ini: built in')" 1
cp 'my core.ini' renamed.ini
equal the_same_values_need_no_build "$(HEDDLE_DEVICE=rtl:renamed.ini "$@" 2>&1)" "$(tail -n 1 first)"

says sweep_runs 0 '2 of 2: lanes=2 warps=8' "$heddle" sweep --base icebreaker --vary lanes=2 \
    --vary warps=0x8,8 -- "$@"
says sweep_uses_the_cache 0 '1 of 1' "$heddle" sweep --base renamed.ini --vary LANES=1 --csv one.csv \
    --plot one.svg -- "$@"
"$heddle" run --device rtl:renamed.ini --profile one.json -- "$@" > log 2>&1
equal sweep_writes_a_row "$(cut -d, -f1-4 one.csv)" "lanes,kernel,launches,cycles
1,diverge,1,$(jq '.kernels[0].cycles' one.json)"
equal sweep_plots_each_configuration \
    "$(xmllint --xpath 'count(//*[local-name() = "text" and starts-with(., "lanes=")])' sweep.svg)" 2
says sweep_refuses_before_it_builds 2 'lanes=3 is not valid: lanes = 3, but it must be a power of two' \
    "$heddle" sweep --vary lanes=4,3 -- true
says sweep_names_the_keys 2 'the keys are lanes warps' "$heddle" sweep --vary lane=4 -- true
says sweep_names_the_boards 1 'one of colorlight-i9, ecpix5, icebreaker, large, ulx3s' "$heddle" sweep --base ulx4s --vary lanes=4 -- true
says sweep_fails_with_its_program 1 'failed with lanes=1' \
    "$heddle" sweep --base renamed.ini --vary lanes=1 -- false

"$heddle" run --device rtl:renamed.ini --wave wave.fst --window 24:72 -- "$@" > log 2>&1 ||
    fail wave "$(cat log)"
fst2vcd wave.fst > wave.vcd
equal a_wave_spans_its_window "$(grep '^#' wave.vcd | sed -n '1p; $p' | tr '\n' ' ')" '#1000000 #2979166 '
equal a_wave_has_inner_signals "$(grep -c ' batch_q ' wave.vcd)" 1
equal the_layouts_name_signals_of_the_wave "$(sed -n 's/^variable_add //p' wave.sucl | sort)" "$(
    awk '$1 == "$scope" { path = path $3 "." } $1 == "$upscope" { sub(/[^.]*\.$/, "", path) }
        $1 == "$var" { print path $5 $6 }' wave.vcd | sed 's/.end$//' | grep -Fxf wave.gtkw | sed 's/\[[0-9:]*\]$//' | sort)"
echo '# Mine' > wave.sucl
"$heddle" run --device rtl:renamed.ini --wave wave.fst --trace wave.txt --window 0: -- "$@" > log 2>&1
equal a_layout_starts_at_the_first_instruction "$(sed -n 's/^.timestart. //p' wave.gtkw)" \
    "$(awk '$4 == 1 { printf "%.0f", $1 * 1e6 / 24; exit }' wave.txt)"
equal a_layout_of_ones_own_stays "$(cat wave.sucl)" '# Mine'
equal a_wave_ends_with_its_program "$(fst2vcd wave.fst | grep -c '^#')" "$(jq '2 * .kernels[0].cycles' one.json)"

says a_wave_spells_its_instructions 0 "$(printf 'exit ' | od -An -v -tu1 |
    awk '{ for (i = 1; i <= NF; i++) for (bit = 128; bit >= 1; bit /= 2) printf "%d", $i / bit % 2 }')" fst2vcd wave.fst

# A core whose exclusive or is an or, with a signal that nothing uses.
cp -RL "$prefix/share/heddle/source" edited
sed -i 's/^endmodule/  logic forgotten;\n&/' edited/rtl/core/front/heddle_scheduler.sv
sed -i 's/a_i ^ b_i/a_i | b_i/' edited/rtl/core/execute/heddle_alu.sv
echo '; a new instruction' >> edited/hw/isa.ini
echo 'kernel void k(global uint *p) { uint x = *p; for (uint i = 1; i < p[1]; i++) x = x * 3 + i; *p = x ^ p[1]; }' > late.cl
matches a_mismatch_is_reported 3 'Signal is not .*forgotten.*lint has the warnings.*is older than .*edited/hw/isa.ini.*lock-step mismatch' \
    env HEDDLE_SOURCE_DIR=edited HEDDLE_LOCKSTEP=1 "$heddle" run --device rtl:renamed.ini --trace late.txt \
    --profile late.json --window :100 -- "$heddle" exec late.cl --global 1 p=255,255
says its_cycle_is_in_the_trace_though_past_the_window 0 ' xor ' \
    grep "^ *$(echo "$output" | sed -n 's/.*mismatch at cycle \([0-9]*\).*/\1/p' | head -n 1) " late.txt
holds its_profile_is_kept late.json '.kernels[0].unfinished == 1 and .kernels[0].cycles > 1000'
sed -i 's/^\[counter\]/&\nsplits = 16, One too many/' edited/hw/machine.ini
says a_counter_past_the_limit_is_refused 1 'in [limit] from 16 to 17' \
    env HEDDLE_SOURCE_DIR=edited "$heddle" list --device rtl:renamed.ini
echo '; a new instruction' >> "$prefix/share/heddle/source/hw/isa.ini"
says a_stale_simulator_says_so 0 'this simulator is older than' env HEDDLE_DEVICE=model:icebreaker "$@"

echo 'module broken(' >> "$prefix/share/heddle/source/rtl/core/front/heddle_scheduler.sv"
says an_edit_is_noticed_and_its_mistake_shown 1 'Verilator refused the RTL' \
    "$heddle" list --device rtl:renamed.ini
says a_folder_without_rtl_is_explained 1 'must hold rtl/' \
    env HEDDLE_SOURCE_DIR=. "$heddle" list --device rtl:renamed.ini
finish

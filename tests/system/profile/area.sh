#!/bin/sh
# heddle area, on a core that is small enough to synthesise quickly.
. tests/system/profile/support.sh

sed 's/^lanes.*/lanes = 1/; s/^warps.*/warps = 2/' "$root/hw/configs/icebreaker.ini" > one.ini
says area_needs_a_configuration 2 'area needs one configuration' "$heddle" area
says area_names_a_bad_one 2 'there is no configuration' "$heddle" area nothing
says area_prints_a_table 0 'Multipliers' "$heddle" area --quick one.ini
"$heddle" area --quick --json one.ini > same.json
holds an_unchanged_core_is_measured_once same.json '.yours == .unchanged and .yours.luts > 500 and .yours.multipliers > 0'

cp -RL "$root/build/share/heddle/source" mine
echo 'module broken(' >> mine/rtl/core/front/heddle_scheduler.sv
says area_shows_a_mistake_in_the_rtl 1 'Yosys refused the core (yours)' \
    env HEDDLE_SOURCE_DIR=mine "$heddle" area --quick one.ini
finish

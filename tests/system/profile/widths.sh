#!/bin/sh
# widths.sh LANES [KEY=VALUE]...: lock-step on ulx3s.ini with other lanes, built on first use.
. tests/system/profile/support.sh
lanes=$1
shift
sed "s/^lanes.*/lanes = $lanes/" "$root/hw/configs/ulx3s.ini" > core.ini
[ "$lanes" -gt 4 ] || sed -i "s/^fma_units.*/fma_units = $lanes/" core.ini
for setting; do
    sed -i "/^${setting%=*} /d" core.ini
    echo "$setting" >> core.ini
done
cd "$root" || exit
HEDDLE_LOCKSTEP=1 HEDDLE_DEVICE="rtl:$scratch/core.ini" build/tests/system/kernels/kernels

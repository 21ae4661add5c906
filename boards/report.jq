# Turns nextpnr's report into Heddle's.
{
  $board,
  $config,
  $clock_mhz,
  fmax_mhz: $fmax[0],
  luts: .utilization[$luts].used,
  $lanes,
  $warps,
  cells: (.utilization | map_values(select(.used > 0))),
  $seed,
  $yosys,
  $nextpnr
}

# Fails unless nextpnr's report has the design at $mhz or more.
([.fmax[].achieved] | min | . * 100 | floor / 100) as $routed
| if $routed >= $mhz then
    "Routed at \($routed) MHz, for a clock of \($mhz)"
  else
    "The design reaches \($routed) MHz and misses its clock of \($mhz). Try another SEED, or a lower clock_mhz.\n"
    | halt_error(1)
  end

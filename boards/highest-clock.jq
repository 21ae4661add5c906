# From nextpnr's report: the highest clock of the core at which all others keep up. The core's is the
# slowest that is not below $mhz.
[.fmax[]] | (map(.constraint | select(. > $mhz * 0.99)) | min) * (map(.achieved / .constraint) | min)
| . * 100 + 1e-6 | floor / 100

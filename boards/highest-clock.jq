# From nextpnr's report: the highest clock of the core, which is the slowest, at which all others keep up.
[.fmax[]] | (map(.constraint) | min) * (map(.achieved / .constraint) | min) | . * 100 + 1e-6 | floor / 100

# Gives each cell of a packed netlist its site. "x" keeps an unconnected port when nextpnr reads it.
# The clocks that packing derived are not in the netlist, so the fastest becomes the target of all.
.modules[].settings.target_freq = "\([$clocks | scan("[0-9.]+") | tonumber] | max * 1e6 | round).0"
| .modules[].cells |= with_entries(
  $sites[0][.key] as $site
  | if $site then .value.attributes.BEL = $site else . end
  | .value.connections |= map_values(if . == [] then ["x"] else . end))

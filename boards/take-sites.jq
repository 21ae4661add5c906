# Gives each cell of a packed netlist its site. "x" keeps an unconnected port when nextpnr reads it.
.modules[].cells |= with_entries(
  $sites[0][.key] as $site
  | if $site then .value.attributes.BEL = $site else . end
  | .value.connections |= map_values(if . == [] then ["x"] else . end))

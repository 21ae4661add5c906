#!/bin/sh
# The ECP5 placer alone, on a small made-up netlist whose best placement is known: a mesh of registers,
# with a carry chain, block RAMs and multipliers. route.sh has nextpnr judge it on a real design.
# shellcheck disable=SC2016 # awk expands these.
. tests/support/expect.sh
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
SIDE=20

# netlist RAMS. Register n drives net n, and its LUT reads those to its left and above.
netlist() {
    awk -v side=$SIDE -v rams="$1" '
        function cell(name, type, inputs, outputs, attributes,    ports, n, pair, directions, connections) {
            for (n = split(inputs " " outputs, ports, " "); n > 0; n--) {
                split(ports[n], pair, "=")
                directions = directions sprintf(",\"%s\":\"%sput\"", pair[1], index(" " outputs, " " ports[n]) ? "out" : "in")
                connections = connections sprintf(",\"%s\":[%d]", pair[1], pair[2])
            }
            printf "%s\"%s\":{\"type\":\"%s\",\"attributes\":{%s},\"port_directions\":{%s},\"connections\":{%s}}\n",
                cells++ ? "," : "", name, type, attributes, substr(directions, 2), substr(connections, 2)
        }
        BEGIN {
            printf "{\"modules\":{\"top\":{\"settings\":{\"pack\":\"1\",\"arch.type\":\"lfe5u_25f\","
            print "\"target_freq\":\"80000000\"},\"cells\":{"
            count = side * side
            for (step = 0; step < count; step++) {
                n = step * 163 % count # The order in the file gives no hint.
                cell("lut" n, "TRELLIS_COMB", "A=" (n % side ? n - 1 : n) " B=" (n >= side ? n - side : n), "F=" 1000 + n)
                cell("ff" n, "TRELLIS_FF", "DI=" 1000 + n " CLK=5000 LSR=" 5001 + (n % 7 == 0), "Q=" n)
            }
            for (n = 0; n < 20; n++)
                cell("carry" n, "TRELLIS_COMB", "A=" n (n ? " FCI=" 1999 + n : ""), "FCO=" 2000 + n)
            for (n = 0; n < rams; n++) cell("ram" n, "DP16KD", "ADA0=" n, "DOA0=" 3000 + n)
            for (n = 0; n < 3; n++) cell("multiplier" n, "MULT18X18D", "A0=" n, "P0=" 4000 + n)
            cell("pad", "TRELLIS_IO", "I=0", "", "\"BEL\":\"X0/Y20/PIOA\"")
            print "}}}}"
        }'
}

# place SEED OUTPUT
place() {
    build/tools/place-ecp5 "$scratch/packed.json" "$scratch/$2" "$1"
}

# measure PROGRAM: awk runs it with each cell's x, y, site and slot in its tile.
measure() {
    awk -F '"' -v side=$SIDE '
        function away(a, b) { return a > b ? a - b : b - a }
        function distance(a, b) { return away(x[a], x[b]) + away(y[a], y[b]) }
        NF > 4 {
            split($4, parts, "/")
            x[$2] = substr(parts[1], 2) + 0; y[$2] = substr(parts[2], 2) + 0; site[$2] = $4
            slot[$2] = 2 * (index("ABCD", substr(parts[3], 6, 1)) - 1) + substr($4, length($4))
        }
        END {'"$1"'; print result + 0 }' "$scratch/sites.json"
}

netlist 5 > "$scratch/packed.json"
says the_placer_runs 0 Annealed place 1 sites.json
expect each_cell_has_a_site_of_its_own "$(measure 'for (c in site) result += !seen[site[c]]++')" $((2 * SIDE * SIDE + 28))
expect each_cell_is_in_a_row_of_its_kind "$(measure '
    for (c in site) {
        kind = y[c] == 25 || y[c] == 37 ? "ram" : y[c] == 13 ? "mul" : "logic"
        result += kind != (c ~ /^(ram|mul)/ ? substr(c, 1, 3) : "logic") || x[c] < 2 || x[c] > 70 || y[c] < 2 || y[c] > 48
    }')" 0
expect a_flip_flop_is_behind_its_lut "$(measure '
    for (n = 0; n < side * side; n++) result += distance("lut" n, "ff" n) == 0 && slot["lut" n] == slot["ff" n]')" $((SIDE * SIDE))
expect a_tile_has_one_reset "$(measure '
    for (n = 0; n < side * side; n++) resets[x["ff" n], y["ff" n], n % 7 == 0] = 1
    for (n = 0; n < side * side; n++) result += (x["ff" n], y["ff" n], n % 7 != 0) in resets')" 0
expect a_carry_chain_runs_along_a_row "$(measure '
    for (n = 0; n < 20; n++)
        result += y["carry" n] == y["carry0"] && 8 * (x["carry" n] - x["carry0"]) + slot["carry" n] == n')" 20

# With 8 LUTs in a tile the mean could be 0.4 tiles. In a random order, packed as tightly, it is 5.
tenths=$(measure '
    for (n = side; n < side * side; n++) sum += distance("lut" n, "ff" n - side) + distance("lut" n, "ff" n - (n % side > 0))
    result = int(10 * sum / (2 * side * (side - 1)))')
says "neighbours_are_within_1.5_tiles" 0 '' test "$tenths" -lt 15

place 1 again.json > /dev/null
says a_seed_gives_one_placement 0 '' cmp "$scratch/sites.json" "$scratch/again.json"
netlist 57 > "$scratch/packed.json"
says too_many_rams_are_refused 1 "more than the chip's 56 block RAMs" place 1 sites.json
exit $status

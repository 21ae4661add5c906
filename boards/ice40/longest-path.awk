# Usage: awk -f longest-path.awk timings_up5k.txt icetime.v
# Prints, in nanoseconds, the longest path through the netlist that `icetime -o` writes.
#
# icetime takes a DSP block in our mode for a kind that its table lacks, and counts no delay at all
# in it. This walks the same netlist with the same table, and gives each block the worst figures of
# the multiply-accumulator that has only its output register. synthesis.ys sees to that mode.

function larger(a, b) { return a > b ? a : b }

# The slowest corner of "min:typical:max", in picoseconds.
function slowest(corners,    part) { return split(corners, part, ":") ? part[3] / 1000 : 0 }

function driver_of(net) {
    while (net in alias) net = alias[net]
    return net
}

# An input may be wired to a cell for its carry alone, even from the cell's own output.
function table_uses(table, input,    step, n) {
    step = 2 ^ substr(input, 3)
    for (n = 0; n < 16; n++)
        if (int(n / step) % 2 == 0 && substr(table, n + 1, 1) != substr(table, n + 1 + step, 1))
            return 1
    return 0
}

function connect(port, net) {
    if (net == "" || net == "gnd" || net == "vcc") return
    net_at[cell, port] = net
    if ((kind, port) in inputs_of || (kind, port) in clock_delay) {
        driving_cell[net] = cell
        driving_port[net] = port
    }
}

BEGIN { JITTER = 0.1; CONSTANT = -1e6; DSP = "SB_MAC16_MAC_U_16X16_BYPASS" }

# ---- The table ----

NR == FNR && $1 == "CELL" { kind = $2 }
NR == FNR && $1 == "SETUP" {
    sub(/.*:/, "", $2)
    setup[kind, $2] = larger(setup[kind, $2], slowest($4))
}
NR == FNR && $1 == "IOPATH" {
    time = larger(slowest($4), slowest($5))
    if ($2 ~ /edge:/) {
        clock_delay[kind, $3] = larger(clock_delay[kind, $3], time)
    } else if (kind == DSP) {
        # The table's setup times are shorter than the way to the adder's carry, so that counts.
        dsp_setup = larger(dsp_setup, time)
    } else if ($2 != "sr" && kind != "IO_PAD") {
        inputs_of[kind, $3] = inputs_of[kind, $3] " " $2
        delay[kind, $2, $3] = larger(delay[kind, $2, $3], time)
    }
}
NR == FNR { next }

# ---- The netlist ----

$1 == "assign" { sub(/;/, "", $4); alias[$2] = $4 }
/^  [A-Za-z].*\($/ { cell = FNR; kind = kind_of[cell] = $1 ~ /^SB_MAC16/ ? DSP : $1 }
/^    \.LUT_INIT/ { table_of[cell] = substr($1, length(".LUT_INIT(16'b") + 1, 16) }
/^    \.SEQ_MODE\(4'b0/ { unclocked[cell] }
/^    \./ {
    gsub(/[.(){},]/, " ")
    if (NF <= 2) connect($1, $2)
    else for (i = 2; i <= NF; i++) connect($1 "[" NF - i "]", $i)
}

# Each net starts at a register, or follows the nets at its cell's inputs.
function join_nets(    net, cell, kind, port, count, inputs, i, from) {
    for (net in driving_cell) {
        net_count++
        cell = driving_cell[net]
        kind = kind_of[cell]
        port = driving_port[net]
        arrival[net] = CONSTANT
        count = split(inputs_of[kind, port], inputs, " ")
        if ((kind, port) in clock_delay && !(cell in unclocked))
            arrival[net] = clock_delay[kind, port] + JITTER
        else for (i = 1; i <= count; i++) {
            if (!((cell, inputs[i]) in net_at)) continue
            if (port ~ /^l[ct]out/ && !table_uses(table_of[cell], inputs[i])) continue
            from = driver_of(net_at[cell, inputs[i]])
            if (!(from in driving_cell)) continue
            next_net[from, ++fan_out[from]] = net
            next_delay[from, fan_out[from]] = delay[kind, inputs[i], port]
            awaited[net]++
        }
        if (!awaited[net]) settled[++settled_count] = net
    }
}

function find_arrivals(    n, from, i, net) {
    for (n = 1; n <= settled_count; n++) {
        from = settled[n]
        for (i = 1; i <= fan_out[from]; i++) {
            net = next_net[from, i]
            arrival[net] = larger(arrival[net], arrival[from] + next_delay[from, i])
            if (!--awaited[net]) settled[++settled_count] = net
        }
    }
}

END {
    join_nets()
    find_arrivals()
    for (pin in net_at) {
        split(pin, part, SUBSEP)
        kind = kind_of[part[1]]
        if (!((kind, part[2]) in setup) || part[1] in unclocked) continue
        time = arrival[driver_of(net_at[pin])] + (kind == DSP ? dsp_setup : setup[kind, part[2]])
        longest = larger(longest, time)
    }
    if (!longest || !dsp_setup || settled_count != net_count) exit 1
    printf "%.3f\n", longest
}

// Builds the page from the profile. Text enters the page only as text nodes and attributes.
"use strict";

const { profile, colours } = JSON.parse(document.getElementById("data").textContent);
const CONTEXT_LINES = 2;

// ---- Elements and numbers ----

function fill(node, attributes, children) {
    for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
    for (const child of children.flat(2)) if (child || child === 0) node.append(child);
    return node;
}

const html = (tag, attributes, ...children) =>
    fill(document.createElement(tag), attributes, children);
const svg = (tag, attributes, ...children) =>
    fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

const count = (value) => value.toLocaleString("en-US");
const percent = (share) => `${(100 * share).toFixed(share > 0 && share < 0.1 ? 1 : 0)}%`;
const rounded = (value) => String(Number(value.toPrecision(3)));

function duration(seconds) {
    if (seconds >= 1) return `${rounded(seconds)} s`;
    return seconds >= 1e-3 ? `${rounded(seconds * 1e3)} ms` : `${rounded(seconds * 1e6)} µs`;
}

// A heading is its text, or [text, class] for a column that is not a number.
function table(headings, rows) {
    const cells = headings.map((heading) => Array.isArray(heading)
        ? html("th", { class: heading[1] }, heading[0]) : html("th", {}, heading));
    return html("table", {}, html("thead", {}, html("tr", {}, cells)), html("tbody", {}, rows));
}

function onChoice(row, action) {
    row.tabIndex = 0;
    row.addEventListener("click", action);
    row.addEventListener("keydown", (event) => event.key === "Enter" && action());
    return row;
}

// ---- Cycles by cause ----

const order = Object.keys(colours);
const causes = Object.keys(profile.counters)
    .filter((name) => name === "instructions" || name.startsWith("stall_"))
    .sort((a, b) => order.indexOf(a) - order.indexOf(b));
const causeName = (name) => name.replace("stall_", "");
const colourOf = (name) => colours[name] ?? colours.other;

function bar(counters, fullCycles) {
    return html("div", { class: "bar" }, causes.filter((name) => counters[name]).map((name) =>
        html("div", {
            style: `width:${100 * counters[name] / fullCycles}%;background:${colourOf(name)}`,
            title: `${causeName(name)}: ${count(counters[name])} cycles`,
        })));
}

const keyEntry = (colour, text, title = "") => html("span", { title },
    html("span", { class: "swatch", style: `background:${colour}` }), text);

function causeKey(kernel) {
    return html("div", { class: "key" }, causes.filter((name) => kernel.counters[name]).map((name) =>
        keyEntry(colourOf(name),
            `${causeName(name)} ${percent(kernel.counters[name] / kernel.cycles)}`,
            profile.counters[name])));
}

function mainStall(counters) {
    const stalls = causes.filter((name) => name !== "instructions" && counters[name]);
    const worst = stalls.sort((a, b) => counters[b] - counters[a])[0];
    return worst && counters[worst] * 10 >= (counters.instructions ?? 0) ? causeName(worst) : "";
}

function figures(kernel) {
    const { counters, occupancy, device } = kernel;
    const figure = (name, value, note) =>
        html("div", { class: "figure" }, name, html("b", {}, value), html("span", { class: "faint" }, note));
    const timed = device.kind !== "model";
    const limit = occupancy.limited_by === "nothing" ? "" : `, limited by ${occupancy.limited_by}`;
    const mean = "achieved" in occupancy ? `${percent(occupancy.achieved)} in use on average` : "resident";
    return html("div", { class: "figures" },
        figure("Lane utilisation", percent(kernel.lane_utilisation),
            `${rounded(kernel.lane_utilisation * device.lanes)} of ${device.lanes} lanes`),
        figure("Occupancy", `${occupancy.resident_warps} of ${device.warps} warps`, mean + limit),
        figure("Instructions", count(counters.instructions), `${kernel.registers} registers`),
        timed && device.cache_bytes > 0 && [
            figure("Bank conflicts", count(counters.stall_conflict), "replays"),
            figure("Cache", `${count(counters.stall_miss)} misses`, `${count(counters.cache_hits)} transactions served`),
            figure("SDRAM", `${count(4 * counters.words_read)} B read`, `${count(4 * counters.words_written)} B written`),
        ]);
}

// ---- Source beside assembly ----

function costCells(kernel, counted, fullCycles) {
    const { counters } = counted;
    const lanes = counters.instructions ? counters.lanes / counters.instructions : 0;
    return [
        html("td", { title: percent(counted.cycles / kernel.cycles) }, count(counted.cycles)),
        html("td", {}, bar(counters, fullCycles)),
        html("td", {}, lanes ? lanes.toFixed(1) : ""),
    ];
}

// An instruction without a line, as in a built-in function, counts under its function.
const placeOf = (counted) => counted.line ? `${counted.source}:${counted.line}` : `in ${counted.function}`;

function sourceEntries(kernel) {
    const entries = [];
    const hot = new Map(kernel.lines.map((line) => [placeOf(line), line]));
    const files = [...new Set(kernel.lines.map((line) => line.source))];
    for (const source of files) {
        const { name, lines } = profile.sources[source];
        const shown = new Set();
        for (const { line } of kernel.lines.filter((each) => each.source === source))
            for (let near = line - CONTEXT_LINES; near <= line + CONTEXT_LINES; near++)
                if (near === line || (near >= 1 && near <= lines.length)) shown.add(near);
        if (files.length > 1) entries.push({ text: name });
        let last = 0;
        for (const line of [...shown].sort((a, b) => a - b)) {
            const place = placeOf({ source, line });
            if (last && line > last + 1) entries.push({ text: "⋯" });
            entries.push({ line, place, text: lines[line - 1] ?? "", counted: hot.get(place) });
            last = line;
        }
    }
    const functions = new Map();
    for (const instruction of kernel.instructions.filter((each) => !each.line)) {
        const place = placeOf(instruction);
        if (!functions.has(place)) functions.set(place, { cycles: 0, counters: {} });
        const sum = functions.get(place);
        sum.cycles += instruction.cycles;
        for (const [name, value] of Object.entries(instruction.counters))
            sum.counters[name] = (sum.counters[name] ?? 0) + value;
    }
    for (const [place, counted] of functions) entries.push({ place, text: `(${place}, no line)`, counted });
    if (kernel.outside.cycles) entries.push({ text: "(outside any instruction)", counted: kernel.outside });
    return entries;
}

const largest = (values) => values.reduce((a, b) => Math.max(a, b), 1);

function code(kernel) {
    const rows = [];
    const choose = (place, from) => {
        for (const row of rows) row.classList.toggle("chosen", row.dataset.place === place);
        for (const pane of panes) {
            const row = pane.querySelector(".chosen");
            if (row && !pane.contains(from)) pane.scrollTop = row.offsetTop - pane.clientHeight / 3;
        }
    };
    const linked = (place, row) => {
        if (!place) return row;
        row.dataset.place = place;
        rows.push(row);
        return onChoice(row, () => choose(place, row));
    };

    const entries = sourceEntries(kernel);
    const lineScale = largest(entries.map((entry) => entry.counted?.cycles ?? 0));
    const sourceRows = entries.map(({ line, place, text, counted }) => linked(counted && place,
        html("tr", { class: counted ? "line" : "line cold" },
            html("td", { class: "faint" }, line),
            html("td", { class: "code left wide", title: text }, text),
            counted ? costCells(kernel, counted, lineScale) : html("td", { colspan: 3 }),
            html("td", { class: "left" }, counted && mainStall(counted.counters)))));

    const scale = largest(kernel.instructions.map((instruction) => instruction.cycles));
    const assemblyRows = kernel.instructions.map((instruction) => linked(placeOf(instruction),
        html("tr", { class: "instruction" },
            html("td", { class: "faint", title: `pc 0x${instruction.pc.toString(16)}` }, instruction.line),
            html("td", { class: "code left wide", title: instruction.text }, instruction.text),
            costCells(kernel, instruction, scale),
            html("td", {}, instruction.transactions > 0 && instruction.counters.instructions > 0 &&
                (instruction.transactions / instruction.counters.instructions).toFixed(1)))));

    const panes = [
        table(["Line", ["Source", "left"], "Cycles", "", "Lanes", ["Stall", "left"]], sourceRows),
        table(["Line", ["Assembly", "left"], "Cycles", "", "Lanes", "Transactions"], assemblyRows),
    ].map((content) => html("div", { class: "pane" }, content));
    const hottest = kernel.lines.reduce((a, b) => (a && a.cycles >= b.cycles ? a : b), null);
    return {
        node: html("div", { class: "pair" },
            html("div", {}, html("h3", {}, "Source"), panes[0]),
            html("div", {}, html("h3", {}, "Assembly, with the transactions of each access"), panes[1])),
        showHottest: () => hottest && choose(placeOf(hottest), null),
    };
}

// ---- Charts ----

const WARP_STATES = {
    r: ["instructions", "running"], p: ["stall_replay", "repeating an access"],
    m: ["stall_memory", "waiting for memory"], b: ["stall_barrier", "at a barrier"],
};

function timeline(kernel) {
    const { warps, cycles, cycles_per_column: columnCycles } = kernel.timeline;
    const width = 760, height = 250, left = 34, bottom = 20;
    const row = (height - bottom) / warps.length;
    const x = (cycle) => left + (width - left) * Math.min(cycle / cycles, 1);
    const runs = warps.map((letters, warp) => [...letters.matchAll(/([rpmb])\1*/g)].map((run) => {
        const from = run.index * columnCycles, to = from + run[0].length * columnCycles;
        const [counter, state] = WARP_STATES[run[1]];
        return svg("rect", { x: x(from), y: warp * row, width: x(to) - x(from), height: row * 0.85, fill: colourOf(counter) },
            svg("title", {}, `warp ${warp}, cycles ${count(from)} to ${count(to)}: ${state}`));
    }));
    const every = Math.ceil(warps.length / 8);
    const labels = warps.map((_, warp) => warp % every === 0 &&
        svg("text", { x: left - 6, y: (warp + 0.5) * row + 4, "text-anchor": "end" }, warp));
    const ticks = ["start", "middle", "middle", "middle", "end"].map((anchor, n) =>
        svg("text", { x: x(cycles * n / 4), y: height - 4, "text-anchor": anchor },
            count(Math.round(cycles * n / 4)) + (n === 4 ? " cycles" : "")));
    return html("div", {},
        html("h3", {}, kernel.launches > 1 ? "Warps over time, in the longest launch" : "Warps over time"),
        svg("svg", { class: "timeline", viewBox: `0 -4 ${width} ${height + 4}`, role: "img", "aria-label": "Warps over time" },
            runs, labels, ticks),
        html("div", { class: "key" },
            Object.values(WARP_STATES).map(([counter, state]) => keyEntry(colourOf(counter), state))));
}

function roofline(kernel) {
    const { unit, operations, bytes } = kernel.roofline;
    const peak = kernel.roofline.peak_operations_per_cycle, bandwidth = kernel.roofline.peak_bytes_per_cycle;
    const rate = operations / kernel.cycles, ridge = peak / bandwidth;
    const intensity = bytes ? operations / bytes : 16 * ridge;
    const power = (value, round) => 4 ** round(Math.log2(value) / 2);
    const xs = [power(Math.min(intensity, ridge) / 4, Math.floor), power(2 * Math.max(intensity, ridge), Math.ceil)];
    const ys = [power(Math.min(rate / 2, xs[0] * bandwidth), Math.floor), 2 * peak];
    const width = 500, height = 270, left = 48, bottom = 36;
    const share = ([low, high], value) => Math.log(value / low) / Math.log(high / low);
    const x = (value) => left + (width - left - 16) * share(xs, value);
    const y = (value) => (height - bottom) * (1 - share(ys, value));
    const name = (value) => (value < 1 ? `1/${1 / value}` : count(value));
    const steps = ([low, high]) => (low > high ? [] : [low, ...steps([4 * low, high])]);
    const atRight = share(xs, intensity) > 0.6;
    return html("div", {}, html("h3", {}, "Roofline"),
        svg("svg", { class: "roofline", viewBox: `0 0 ${width} ${height}`, role: "img", "aria-label": "Roofline" },
            steps(xs).map((value) => [
                svg("line", { class: "grid", x1: x(value), x2: x(value), y1: 0, y2: height - bottom }),
                svg("text", { x: x(value), y: height - bottom + 14, "text-anchor": "middle" }, name(value))]),
            steps([ys[0], 1.5 * peak]).map((value) => [
                svg("line", { class: "grid", x1: left, x2: x(xs[1]), y1: y(value), y2: y(value) }),
                svg("text", { x: left - 5, y: y(value) + 4, "text-anchor": "end" }, name(value))]),
            svg("polyline", {
                class: "roof",
                points: [[xs[0], xs[0] * bandwidth], [ridge, peak], [xs[1], peak]]
                    .map(([a, b]) => `${x(a)},${y(b)}`).join(" "),
            }),
            svg("circle", { cx: x(intensity), cy: y(rate), r: 5, fill: colours.stall_conflict }),
            svg("text", { class: "label", x: x(intensity) + (atRight ? -4 : 8), y: y(rate) + 18, "text-anchor": atRight ? "end" : "start" },
                `${rounded(rate)} a cycle, ${percent(rate / Math.min(peak, intensity * bandwidth))} of the roof`),
            svg("text", { x: (left + width) / 2, y: height - 4, "text-anchor": "middle" },
                bytes ? `${unit}s for each byte of memory traffic` : "no memory traffic"),
            svg("text", { transform: `translate(10,${(height - bottom) / 2}) rotate(-90)`, "text-anchor": "middle" },
                `${unit}s a cycle`)));
}

// ---- The page ----

function allCounters(kernel) {
    return html("details", {}, html("summary", {}, "All counters"),
        table([["Counter", "left"], "Count", ["Meaning", "left"]],
            Object.entries(kernel.counters).map(([name, value]) => html("tr", {},
                html("td", { class: "code left" }, name), html("td", {}, count(value)),
                html("td", { class: "left" }, profile.counters[name])))));
}

const deviceName = (kernel) => `${kernel.device.kind}:${kernel.device.name}`;

function showKernel(kernel) {
    const sizes = (values) => values.join(" × ").replace(/( × 1)+$/, "");
    const listing = kernel.instructions && code(kernel);
    fill(section, {}, [
        html("h2", {}, kernel.name),
        html("p", { class: "faint" },
            `${deviceName(kernel)} at ${kernel.device.clock_mhz} MHz · ${sizes(kernel.global)} work-items in groups of ` +
            `${sizes(kernel.local)} · ${count(kernel.cycles)} cycles` +
            (kernel.faults ? ` · ${count(kernel.faults)} of its launches faulted` : "") +
            (kernel.unfinished ? ` · ${count(kernel.unfinished)} of its launches never ended` : "") +
            (kernel.checked ? " · with checks" : "") + (kernel.shuffled ? " · shuffled" : "")),
        html("p", { class: "verdict" }, kernel.verdict),
        bar(kernel.counters, kernel.cycles), causeKey(kernel), figures(kernel),
        listing ? listing.node : html("p", { class: "faint" },
            "A board gives totals. For lines and warps, profile the rtl: device of the same configuration."),
        html("div", { class: "pair" },
            kernel.timeline && timeline(kernel),
            kernel.roofline?.operations > 0 && roofline(kernel)),
        allCounters(kernel),
    ]);
    listing?.showHottest();
}

function chooseKernel(index) {
    kernelRows.forEach((row, n) => row.classList.toggle("chosen", n === index));
    section.replaceChildren();
    showKernel(kernels[index]);
}

const { time } = profile;
const kernels = [...profile.kernels].sort((a, b) => b.seconds - a.seconds);
const section = html("section", {});
const longest = largest(kernels.map((kernel) => kernel.cycles));
const kernelRows = kernels.map((kernel, index) => onChoice(html("tr", { class: "kernel" },
    html("td", { class: "left" }, kernel.name), html("td", {}, count(kernel.launches)),
    html("td", {}, duration(kernel.seconds)), html("td", {}, bar(kernel.counters, longest)),
    html("td", { class: "left wide", title: kernel.verdict }, kernel.verdict)),
() => { location.hash = index + 1; }));

fill(document.body, {}, [
    html("h1", {}, "Heddle profile"),
    html("p", { class: "faint" }, profile.command.join(" ")),
    html("p", { id: "time" },
        "Kernels: ", html("b", {}, duration(time.kernel_seconds)),
        ". Transfers: ", html("b", {}, duration(time.transfer_seconds)),
        ` for ${count(time.bytes_to_device)} bytes to the device and ${count(time.bytes_from_device)} back`,
        time.transfers_estimated ? ", estimated for a board's serial link." : "."),
    kernels.length
        ? table([["Kernel", "left"], "Launches", "Time", "", ["What limits it", "left"]], kernelRows)
        : html("p", {}, "No kernel ran."),
    section,
]);

// The address ends in #N for the Nth kernel of the table.
function followAddress() {
    const index = Number(location.hash.slice(1)) - 1;
    if (kernels.length) chooseKernel(kernels[index] ? index : 0);
}

window.addEventListener("hashchange", followAddress);
followAddress();

// What the pages share. Text enters a page only as text nodes and attributes.
"use strict";

const { profile, colours } = JSON.parse(document.getElementById("data").textContent);

// ---- Elements and numbers ----

function fill(node, attributes, children) {
    for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
    for (const child of children.flat(Infinity)) if (child || child === 0) node.append(child);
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

const colourOf = (name) => colours[name] ?? colours.other;
const causeName = (name) => name.replace("stall_", "");

const keyEntry = (colour, text, title = "") => html("span", { title },
    html("span", { class: "swatch", style: `background:${colour}` }), text);

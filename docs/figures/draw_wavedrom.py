"""Prints an SVG picture: a timing diagram from WaveJSON, or the instruction formats of isa.ini."""

import configparser
import json
import re
import sys
from pathlib import Path
from xml.etree import ElementTree

import wavedrom

SVG = "http://www.w3.org/2000/svg"
WORD_BITS = 32
LABEL_WIDTH, WORD_WIDTH, ROW_HEIGHT = 190, 640, 46
# WaveDrom's numbers for colours. Any other field is a constant.
COLOURS = {"opcode": 2, "fn": 2, "rd": 4, "ra": 4, "rc": 4, "b": 3}
CONSTANT_COLOUR = 7

Field = tuple[int, int, str]  # The lowest bit, the width and the label


def render(source: object) -> ElementTree.Element:
    return ElementTree.fromstring(wavedrom.render(json.dumps(source)).tostring())


def fields_of(isa: configparser.ConfigParser, section: str) -> tuple[Field, ...]:
    labels = {name: name for name in ["opcode", *re.findall(r"[a-z]\w*", isa[section]["syntax"])]}
    if labels.pop("offset", None):
        labels.update(rc="offset[11:6]", rd="offset[5:0]")
    if "fn" in isa[section]:
        labels[isa[section]["fn"]] = "fn"
    fields = []
    for name, label in labels.items():
        high, low = map(int, isa["fields"][name].split(":"))
        fields.append((low, high - low + 1, label))
    return tuple(sorted(fields))


def draw_word(fields: tuple[Field, ...]) -> ElementTree.Element:
    parts: list[dict[str, int | str]] = []
    end = 0
    for low, bits, label in fields:
        if low > end:
            parts.append({"bits": low - end, "name": "0"})
        parts.append({"bits": bits, "name": label, "type": COLOURS.get(label, CONSTANT_COLOUR)})
        end = low + bits
    if end < WORD_BITS:
        parts.append({"bits": WORD_BITS - end, "name": "0"})
    size = {"hspace": WORD_WIDTH, "vspace": 50, "bits": WORD_BITS, "lanes": 1, "fontsize": 12}
    return render({"reg": parts, "config": size})


def draw_formats(path: Path) -> ElementTree.Element:
    isa = configparser.ConfigParser(interpolation=None)
    isa.read_string(path.read_text())
    layouts: dict[tuple[Field, ...], list[str]] = {}
    for section in isa.sections():
        if section.startswith("format "):
            layouts.setdefault(fields_of(isa, section), []).append(section.split()[1])

    width, height = LABEL_WIDTH + WORD_WIDTH + 10, ROW_HEIGHT * len(layouts) + 15
    picture = ElementTree.Element(f"{{{SVG}}}svg", width=str(width), height=str(height))
    picture.set("viewBox", f"0 0 {width} {height}")
    for row, (fields, names) in enumerate(layouts.items()):
        style = "font: 13px sans-serif; text-anchor: end"
        x, y = LABEL_WIDTH - 8, row * ROW_HEIGHT + 38
        label = ElementTree.SubElement(picture, f"{{{SVG}}}text", x=str(x), y=str(y), style=style)
        label.text = ", ".join(names)
        place = f"translate({LABEL_WIDTH}, {row * ROW_HEIGHT + 5})"
        ElementTree.SubElement(picture, f"{{{SVG}}}g", transform=place).extend(draw_word(fields))
    return picture


def main() -> None:
    path = Path(sys.argv[1])
    picture = draw_formats(path) if path.suffix == ".ini" else render(json.loads(path.read_text()))
    # A background of its own keeps the black lines visible on a dark page.
    paper = ElementTree.Element(f"{{{SVG}}}rect", width="100%", height="100%", fill="white")
    picture.insert(0, paper)
    ElementTree.register_namespace("", SVG)
    ElementTree.register_namespace("xlink", "http://www.w3.org/1999/xlink")
    print(ElementTree.tostring(picture, encoding="unicode"))


if __name__ == "__main__":
    main()

"""Usage: plot.py PICTURE RESULTS.json... Draws each board's speed-up over the soft CPU."""

import json
import sys
from pathlib import Path
from typing import Any

import matplotlib.pyplot as plt


def draw(axes: Any, results: dict[str, Any]) -> None:
    entries = [entry for entry in results["benchmarks"] if "speedup" in entry]
    for kind, label in (("integer", "Integer"), ("float", "Float: the CPU has no FPU")):
        chosen = [entry for entry in entries if entry["kind"] == kind]
        ratios = [entry["speedup"] for entry in chosen]
        names = [entry["name"] for entry in chosen]
        bars = axes.barh(names, [ratio - 1 for ratio in ratios], left=1, label=label)
        axes.bar_label(
            bars, [f"{ratio:.{1 if ratio < 100 else 0}f}" for ratio in ratios], padding=3
        )
    axes.axvline(1, color="black", linewidth=0.8)
    axes.set(xscale="log", xlim=(0.2, 5000), xlabel="Times as fast as VexRiscv")
    axes.set_title(f"{results['device']} at {results['clock_mhz']} MHz")
    axes.invert_yaxis()


def main(picture: str, *paths: str) -> None:
    figure, rows = plt.subplots(1, len(paths), figsize=(5 * len(paths), 4.5), squeeze=False)
    for axes, path in zip(rows[0], paths):
        draw(axes, json.loads(Path(path).read_text()))
    rows[0][-1].legend(loc=(0.34, 0.68))
    figure.tight_layout()
    figure.savefig(picture, dpi=90)


if __name__ == "__main__":
    main(*sys.argv[1:])

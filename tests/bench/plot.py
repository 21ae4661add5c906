"""Usage: plot.py PICTURE RESULTS.json... Draws each board's speed-up over the soft CPU."""

import json
import sys
from pathlib import Path
from typing import Any

import matplotlib.pyplot as plt


def draw(axes: Any, results: dict[str, Any]) -> None:
    chosen = [entry for entry in results["benchmarks"] if entry["kind"] == "integer"]
    ratios = [entry["speedup"] for entry in chosen]
    bars = axes.barh([entry["name"] for entry in chosen], [ratio - 1 for ratio in ratios], left=1)
    axes.bar_label(bars, [f"{ratio:.1f}" for ratio in ratios], padding=3)
    axes.axvline(1, color="black", linewidth=0.8)
    axes.set(xscale="log", xlim=(0.8, 100), xlabel="Times as fast as VexRiscv")
    axes.set_title(f"{results['device']} at {results['clock_mhz']} MHz")
    axes.invert_yaxis()


def main(picture: str, *paths: str) -> None:
    figure, rows = plt.subplots(1, len(paths), figsize=(5 * len(paths), 3.2), squeeze=False)
    for axes, path in zip(rows[0], paths):
        draw(axes, json.loads(Path(path).read_text()))
    figure.tight_layout()
    figure.savefig(picture, dpi=90)


if __name__ == "__main__":
    main(*sys.argv[1:])

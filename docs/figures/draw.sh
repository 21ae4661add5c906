#!/bin/sh
# Draws each SVG file of this folder whose source has changed. An SVG file ends with the checksum of
# its source, so `--check` finds a stale one without the tools that draw it.
# usage: draw.sh PYTHON_WITH_WAVEDROM | --check
set -eu
cd "$(dirname "$0")/../.."
here=docs/figures

# The white background keeps black lines visible on a dark page.
dot_style='graph [bgcolor=white, pad=0.2, fontname=Helvetica, fontsize=11]'
dot_style="$dot_style node [shape=box, style=filled, fillcolor=\"#dbe9f6\", fontname=Helvetica, fontsize=11]"
dot_style="$dot_style edge [arrowsize=0.8, fontname=Helvetica, fontsize=10]"

# The instruction word depends on the fields and formats, and not on the list of instructions.
source_text() {
    case $1 in
    *.ini) sed -e '/^\[instructions/,$d' -e '/^;/d' "$1" ;;
    *) cat "$1" ;;
    esac
}

draw() {
    case $2 in
    *.dot)
        sed "/^digraph/a $dot_style" "$2" | dot -Tsvg
        ;;
    *) "$1" $here/draw_wavedrom.py "$2" ;;
    esac
}

status=0
for source in "$here"/*.dot "$here"/*.json hw/isa.ini; do
    name=${source##*/}
    svg=$here/${name%.*}.svg
    stamp="<!-- Drawn by make figures from $source, $(source_text "$source" | cksum) -->"
    if [ -f "$svg" ] && [ "$(tail -n 1 "$svg")" = "$stamp" ]; then
        continue
    elif [ "$1" = --check ]; then
        echo "$svg is stale; run make figures"
        status=1
    else
        echo "$svg"
        picture=$(draw "$1" "$source")
        printf '%s\n%s\n' "$picture" "$stamp" > "$svg"
    fi
done
exit $status

#!/bin/sh
# Fails if a link of the Markdown leads to no file or heading, or if any file names a page or a source
# file that is not there. Run it from the root of the tree.
set -eu

# Prints a line for each thing that must exist: where it is named, its path, and any anchor.
# The released files are kept as they were, and a patch may name a file that it makes.
references() {
    # shellcheck disable=SC2016  # The dollars are awk's.
    grep -rIlZ . ./*.md Makefile .ci boards compiler docs host hw rtl sim tests \
        --exclude='*.patch' --exclude-dir=released | xargs -0 awk '
    FNR == 1 {
        fenced = 0
        is_page = FILENAME ~ /\.md$/
        folder = FILENAME
        sub(/[^\/]*$/, "", folder)
    }
    is_page && /^ *```/ { fenced = !fenced }
    is_page && !fenced {
        for (rest = $0; match(rest, /\]\([^)]+\)/); rest = substr(rest, RSTART + RLENGTH)) {
            split(substr(rest, RSTART + 2, RLENGTH - 3), link, "#")
            if (link[1] !~ /:/)
                print FILENAME ":" FNR, link[1] == "" ? FILENAME : folder link[1], link[2]
        }
    }
    # The changelog has to name what is gone.
    FILENAME !~ /changelog/ {
        rest = " " $0
        gsub(/\]\([^)]*\)/, "", rest)
        while (match(rest, /[ `"(](boards|compiler|docs|host|hw|rtl|sim|tests)\/[^] `"(),:;\\]+/)) {
            path = substr(rest, RSTART + 1, RLENGTH - 1)
            rest = substr(rest, RSTART + RLENGTH)
            sub(/(\047s|[.\047]+)$/, "", path)
            # Patterns are not paths, and "mine" and NAME are what the reader will make.
            if (path ~ /[^A-Za-z0-9_.\/-]|\/(mine|NAME)/) continue
            # Tests make source files up.
            is_source = path ~ /\.(sv|h|c|cpp|td|ini)$/ && FILENAME !~ /^tests/
            if (is_page || is_source || path ~ /\.md$/) print FILENAME ":" FNR, path
        }
    }'
}

# The anchors that GitHub gives a page's headings.
anchors() {
    awk '/^ *```/ { fenced = !fenced } !fenced && sub(/^#+ /, "") { print tolower($0) }' "$1" |
        tr -cd 'a-z0-9_ \n-' | tr ' ' -
}

list=$(references)
echo "$list" | {
    status=0
    while read -r place path anchor; do
        if [ ! -e "$path" ]; then
            echo "$place: there is no $path"
            status=1
        elif [ -n "$anchor" ] && ! anchors "$path" | grep -qxF -- "$anchor"; then
            echo "$place: $path has no heading #$anchor"
            status=1
        fi
    done
    exit $status
}

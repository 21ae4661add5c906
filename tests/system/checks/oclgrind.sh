#!/bin/sh
# Runs the corpus on Oclgrind and on $HEDDLE_DEVICE, and prints what each says of each faulty kernel.
# Fails if Oclgrind finds a fault that Heddle does not.
set -eu
corpus=$1 folder=tests/system/checks
theirs=$(mktemp) ours=$(mktemp)
trap 'rm -f "$theirs" "$ours"' EXIT
grind() { TEST_PLATFORM=Oclgrind oclgrind --data-races --max-errors 1000000 "$@"; }

grind --uninitialized "$corpus" --list $folder/bounds.cl $folder/races.cl > "$theirs"
# It crashes on some of these, so each has a process of its own.
sed -n '/healthy/!s/^kernel void \([a-z_]*\).*/\1/p' $folder/unset.cl | while read -r name; do
    export CHECK_ONLY="$name"
    grind --uninitialized "$corpus" --list $folder/unset.cl >> "$theirs" ||
        echo "Oclgrind crashed on $name"
done
# With --uninitialized, it also reports healthy kernels that use images.
grind "$corpus" --list $folder/images.cl >> "$theirs"
"$corpus" --list $folder/bounds.cl $folder/races.cl $folder/unset.cl $folder/images.cl > "$ours"

# Oclgrind has found a fault if either build shows it, and Heddle only if both do.
awk -F '\t' '
    NR == FNR { if ($2 != "" && theirs[$1] == "") theirs[$1] = $2; next }
    !($1 in ours) { names[++count] = $1; ours[$1] = $2 }
    $2 == "" { missed[$1] = 1 }
    END {
        for (i = 1; i <= count; i++) {
            name = names[i]
            split(ours[name], kind, ": ")
            printf "%-38s %-28s %s\n", name, (name in missed) ? "-" : kind[2], theirs[name] == "" ? "-" : theirs[name]
            by_us += !(name in missed)
            by_them += theirs[name] != ""
            only_them += theirs[name] != "" && (name in missed)
        }
        printf "Of %d faulty kernels, Heddle finds %d and Oclgrind %d; only Oclgrind finds %d.\n", count, by_us, by_them, only_them
        exit only_them || !by_them
    }' "$theirs" "$ours"

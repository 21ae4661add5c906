# shellcheck shell=sh disable=SC2154,SC2034 # lab.sh reads this, and shares its variables.
hands_in='hw rtl sim compiler'

# A copy of the tree and of what is built, so that make has only the change to do.
hand_out() {
    tar -C "$root" --format=posix -cf - --exclude=docs/labs --exclude=tests/system/labs \
        Makefile .ci hw rtl sim host compiler boards tests docs \
        build/gen build/obj build/tools build/bin build/lib build/share | tar -C "$folder" -xf -
    cp "$labs/lab.ini" "$lab/distance.cl" "$lab/rebuild.sh" "$folder"
}

examine() {
    numbers 256 65536 > a.txt
    numbers 257 65536 > b.txt
    set -- "$lab/distance.cl" --global 256 out=zeros:256 a=@a.txt b=@b.txt
    reference right "$@"
    step_seconds=450
    if attempt yours sh "$lab/rebuild.sh" "$folder"; then
        heddle=$folder/build/bin/heddle device=rtl:$labs/lab.ini
        export HEDDLE_LOCKSTEP=1
        measure yours "$@"
    fi
    same_results "The RTL and the model compute abs_diff" yours right
    expect "abs_diff is one absd" "$(figure yours '[.instructions[] | select(.text | startswith("absd "))] | length')" \
        "absd in the code" exactly 1
}

# shellcheck shell=sh disable=SC2154,SC2034 # lab.sh reads this, and shares its variables.

# A copy of the tree and of what is built, so that make has only the change to do.
hand_out() {
    tar -C "$root" --format=posix -cf - Makefile .ci hw rtl sim host compiler boards tests docs \
        build/gen build/obj build/tools build/bin build/lib build/share | tar -C "$folder" -xf -
}

examine() {
    numbers 256 65536 > a.txt
    numbers 257 65536 > b.txt
    set -- "$lab/distance.cl" --global 256 out=zeros:256 a=@a.txt b=@b.txt
    reference right "$@"
    # A new instruction changes none of the header's numbers that the compiler uses.
    if { make -s -C "$folder" host model kit &&
        make -s -C "$folder" --old-file=build/gen/heddle_hw.h compiler; } > make.log 2>&1; then
        heddle=$folder/build/bin/heddle device=rtl:$labs/lab.ini
        export HEDDLE_LOCKSTEP=1
        measure yours "$@"
    else
        tee -a messages < make.log >&2
    fi
    same_results "The RTL and the model compute abs_diff" yours right
    expect "abs_diff is one absd" \
        "$(figure yours '[.instructions[] | select(.text | startswith("absd "))] | length')" '. == 1'
}

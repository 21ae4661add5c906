#!/bin/sh
# Builds what a new instruction changes, in the tree that holds this file or in the one that is given.
set -e
cd "${1:-$(dirname "$0")}"
make -s host model kit
# A new instruction changes none of the header's numbers that the compiler uses.
make -s --old-file=build/gen/heddle_hw.h compiler

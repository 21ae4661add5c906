#!/bin/sh
# compile.sh FOLDER KERNELS.cl: builds the folder's pad.c, and runs it on the kernels' LLVM IR. It
# leaves before.ll and after.ll in the working folder.
set -eu
llvm=/usr/lib/llvm-19
gcc -g -Wall -I$llvm/include "$1/pad.c" -L$llvm/lib -lLLVM-19 -o pad
"$(dirname "$0")/../../../build/bin/heddle-cc" -c "$2" -o kernels.o
$llvm/bin/llvm-objcopy --dump-section .heddle.ir=before.bc kernels.o
$llvm/bin/llvm-dis before.bc -o before.ll
./pad before.bc after.bc
$llvm/bin/llvm-dis after.bc -o after.ll

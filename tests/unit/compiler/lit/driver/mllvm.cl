// RUN: %cc %s -mllvm -print-after-all 2>&1 | FileCheck %s --check-prefix=ALL
// ALL: IR Dump After InstCombinePass on k
// ALL: IR Dump After Heddle operand folding (heddle-fold-operands)

// RUN: %cc %s -mllvm -stop-after=heddle-isel | FileCheck %s --check-prefix=SELECTED
// SELECTED: name: k
// SELECTED: CONSTANT 5000
// RUN: %cc %s -mllvm -stop-after=heddle-fold-operands | FileCheck %s --check-prefix=FOLDED
// FOLDED: ADDI {{.*}}, 5000

// RUN: not %cc %s -mllvm -print-after-al 2>&1 | FileCheck %s --check-prefix=TYPO
// TYPO: error: LLVM does not accept '-print-after-al'; did you mean '--print-after-all'?
// RUN: not %cc %s -mllvm -unroll-count=many 2>&1 | FileCheck %s --check-prefix=VALUE
// VALUE: error: LLVM does not accept '-unroll-count=many'
// RUN: not %cc %s -mllvm -stop-after=nothing 2>&1 | FileCheck %s --check-prefix=NAME
// NAME: error: the code generator has no pass 'nothing'
// RUN: not heddle-cc %s -o %t -mllvm -stop-after=heddle-isel 2>&1 \
// RUN:   | FileCheck %s --check-prefix=BINARY
// BINARY: add -S

// A host program's build options cannot reach LLVM, some of whose options write files.
// RUN: not %cc %s --options "-mllvm -time-passes" 2>&1 | FileCheck %s --check-prefix=HOST
// HOST: unknown option '-mllvm'
kernel void k(global int *a) {
    *a += 5000;
}

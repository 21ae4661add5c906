// A branch over more than 2,047 instructions becomes the opposite branch around a jump.
// RUN: %cc %s | %plain | FileCheck %s
// RUN: not %cc %s -mllvm -heddle-enable-branch-relaxation=false 2>&1 \
// RUN:   | FileCheck %s --check-prefix=OFF

#define TIMES_8(a) a a a a a a a a

// CHECK-LABEL: {{^}}far:
// CHECK: beq {{r[0-9]+}}, 7, [[NEAR:.L.*]]
// CHECK-NEXT: jmp [[FAR:.L.*]]
// CHECK-NEXT: [[NEAR]]:
// CHECK: [[FAR]]:
// CHECK-NEXT: exit
// OFF: out of range
kernel void far(volatile global int *p, int n) {
    if (*p == 7) {
        TIMES_8(TIMES_8(TIMES_8(*p = n; *p = n; *p = n; *p = n; *p = n;)))
    }
}

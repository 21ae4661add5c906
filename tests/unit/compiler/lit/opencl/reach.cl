// A kernel holds only the code and data that it reaches.
// RUN: %cc %s --board icebreaker | FileCheck %s

constant int t[] = {1, 2, 3};

// CHECK-LABEL: .kernel "big"
// CHECK: .rodata
kernel void big(global float *f) {
    f[0] = sin(f[t[(int)f[1]]]);
}

// CHECK-LABEL: .kernel "small"
// CHECK: {{ }}4 instructions
// CHECK-NOT: .rodata
kernel void small(global int *a) {
    a[get_global_id(0)] = 1;
}

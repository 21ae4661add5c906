// RUN: %cc %s | FileCheck %s

// An array whose loops are unrolled moves to registers.
// CHECK-LABEL: .kernel "sums"
// CHECK: .private_bytes 0
kernel void sums(global int *a, global float *f, int n) {
    int s[16] = {0};
    for (int r = 0; r < n; r++)
        for (int j = 0; j < 16; j++)
            s[j] += a[r + j];
    for (int j = 0; j < 16; j++)
        f[j * n] = s[j];
}

#define WITH_ARRAY(name) \
    __attribute__((noinline)) int name(int i) { volatile int t[25]; t[i] = 1; return t[3]; }
WITH_ARRAY(p)
WITH_ARRAY(q)

// The frames of functions that never run together overlap. Callees lie below their caller.
// CHECK-LABEL: .kernel "calls"
// CHECK: .private_bytes 100
// CHECK: {{^}}q.{{.*}}:
// CHECK: {{^}}calls:
kernel void calls(global int *a, int n) {
    int i = get_global_id(0);
    a[i] = p(i) + q(n);
}

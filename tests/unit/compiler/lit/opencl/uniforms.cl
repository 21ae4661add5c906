// What is the same for a whole launch is left to the driver.
// RUN: %cc %s | %plain | FileCheck %s

// CHECK-LABEL: .kernel "scaled"
// CHECK: .uniform {{u[0-9]+}}, fsqrt, 32
// CHECK: .uniform [[SCALE:u[0-9]+]], fdiv, 32
// CHECK: .uniform {{u[0-9]+}}, set, 32, c25, [[SCALE]]
// CHECK: ldx
// CHECK-NEXT: fmul {{r[0-9]+}}, {{r[0-9]+}}, c25
// CHECK-NEXT: stx
kernel void scaled(global float *a, float gain, int n) {
    a[get_global_id(0)] *= gain / sqrt((float)n);
}

// CHECK-LABEL: {{^}}row_of:
// CHECK-NEXT: lid.x
// CHECK-NEXT: mulhsu
// CHECK-NEXT: sra
// CHECK-NEXT: shr
// CHECK-NEXT: add
// CHECK-NEXT: mul
// CHECK-NEXT: stx
kernel void row_of(global int *a, int width) {
    int i = get_global_id(0);
    a[i] = i / width;
}

// A group's ID differs within a launch, and memory may change.
// CHECK-LABEL: .kernel "varying"
// CHECK-NOT: .uniform
// CHECK: exit
kernel void varying(global int *a, int n) {
    a[1] = get_group_id(0) * n + a[0] * a[0];
}

// CHECK-LABEL: {{^}}modulo_prime:
// CHECK-NOT: call
// CHECK-COUNT-2: minu
// CHECK: exit
kernel void modulo_prime(global ulong *a) {
    a[get_global_id(0)] %= 1000000007;
}

// Maths functions are folded, shared and hoisted, and their rare operands cost one branch.
// RUN: %cc %s | %plain | FileCheck %s

// CHECK-LABEL: {{^}}folded:
// CHECK-NOT: fma
// CHECK: fmul
// CHECK-NEXT: stx
kernel void folded(global float *a) {
    a[get_global_id(0)] *= exp(log(3.0f)) + sin(1e20f);
}

// CHECK-LABEL: {{^}}cube:
// CHECK: ldx
// CHECK-NEXT: fmul
// CHECK-NEXT: fmul
// CHECK-NEXT: stx
kernel void cube(global float *a) {
    a[get_global_id(0)] = pow(a[get_global_id(0)], 3.0f);
}

// One reduction and two polynomials serve both functions, and nothing jumps over a call.
// CHECK-LABEL: {{^}}turn:
// CHECK-COUNT-10: fma
// CHECK-NOT: {{fma|jmp}}
// CHECK: exit
kernel void turn(global float *a, global float *b) {
    float x = a[get_global_id(0)];
    a[get_global_id(0)] = sin(x);
    b[get_global_id(0)] = cos(x);
}

// The loop has the product and two steps that correct it, but no reciprocal.
// CHECK-LABEL: {{^}}shares:
// CHECK-COUNT-2: fnma
// CHECK: [[LOOP:[.]L[0-9a-f]+]]:
// CHECK-NOT: rsub
// CHECK: fmul
// CHECK-NEXT: fnma
// CHECK-NEXT: fma
// CHECK: [[LOOP]]
kernel void shares(global float *a, global const float *totals, int n) {
    float total = totals[get_global_id(0)];
    for (int i = 0; i < n; i++)
        a[get_global_id(0) * n + i] /= total;
}

// A root that only divides has no test of its own, and lends the division its reciprocal.
// CHECK-LABEL: {{^}}inverse_length:
// CHECK-NOT: {{call|^ *b}}
// CHECK: {{b[lg]tu}}
// CHECK: call r30, root_exactly
// CHECK-NOT: root_exactly
// CHECK: exit
kernel void inverse_length(global float *a) {
    a[get_global_id(0)] = 1 / sqrt(a[get_global_id(0)]);
}

// CHECK-LABEL: {{^}}determinant:
// CHECK-NOT: xor
// CHECK: fmul
// CHECK-NEXT: fms
kernel void determinant(global float *out, global const float4 *m) {
    float4 v = m[get_global_id(0)];
    out[get_global_id(0)] = v.x * v.w - v.y * v.z;
}

// The optional units' instructions are found in ordinary code, and only where the target has them.
// RUN: %cc %s | %plain | FileCheck %s
// RUN: %cc --features 1 %s | %plain | FileCheck %s --check-prefix=WITHOUT
// WITHOUT-NOT: {{dot[.a]|\.xor|fseed}}
// WITHOUT: ftoi.down
// WITHOUT-NOT: {{dot[.a]|\.xor|fseed}}

// CHECK-LABEL: {{^}}rows:
// CHECK: dota.{{su|us}}
kernel void rows(global const char *a, global const uchar *b, global int *out, int depth) {
    int sum = 0;
    for (int k = 0; k < depth; k++)
        sum += b[k] * a[get_global_id(0) * depth + k];
    out[get_global_id(0)] = sum;
}

// CHECK-LABEL: {{^}}vectors:
// CHECK-COUNT-2: ldx
// CHECK-NEXT: dot.ss
// CHECK-NEXT: stx
kernel void vectors(global const char4 *a, global const char4 *b, global int *out) {
    int4 products = convert_int4(a[get_global_id(0)]) * convert_int4(b[get_global_id(0)]);
    out[get_global_id(0)] = products.x + products.y + products.z + products.w;
}

// CHECK-LABEL: {{^}}luma:
// CHECK: ldx
// CHECK-NEXT: dot.uu
// CHECK-NEXT: shr
kernel void luma(global uint *pixels) {
    uchar4 pixel = as_uchar4(pixels[get_global_id(0)]);
    pixels[get_global_id(0)] = (77 * pixel.x + 150 * pixel.y + 29 * pixel.z) >> 8;
}

// CHECK-LABEL: {{^}}xorshift:
// CHECK: shl.xor
// CHECK-NEXT: shr.xor
// CHECK-NEXT: stx
kernel void xorshift(global uint *states) {
    uint x = states[get_global_id(0)];
    x ^= x << 13;
    states[get_global_id(0)] = x ^ x >> 17;
}

// CHECK-LABEL: {{^}}bins:
// CHECK: fseed.sqrt
// CHECK: fmin
// CHECK-NEXT: ftoi.down
// CHECK-NEXT: stx
kernel void bins(global const float *in, global int *out, float last) {
    out[get_global_id(0)] = floor(fmin(sqrt(in[get_global_id(0)]), last));
}

// A divisor that the driver can invert needs no seed.
// CHECK-LABEL: {{^}}quotients:
// CHECK: fseed.div
// CHECK-NOT: fseed.div {{r[0-9]+}}, {{r[0-9]+}}, r
// CHECK: exit
kernel void quotients(global float *a, global const float *b, float scale) {
    a[get_global_id(0)] = a[get_global_id(0)] / b[get_global_id(0)] / scale;
}

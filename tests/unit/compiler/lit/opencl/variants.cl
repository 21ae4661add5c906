// A variant loads a pixel as one word and stores it as one, and its images' sizes are uniforms.
// RUN: %cc --variant invert,0x10b5,0x10da,0x10b5,0x10da,0x12 %s | %plain | FileCheck %s
// RUN: %cc %s | %plain | FileCheck %s --check-prefix=GENERAL
// RUN: not %cc --variant invert,0x10b5 %s 2>&1 | FileCheck %s --check-prefix=NUMBERS
// RUN: not %cc --variant other %s 2>&1 | FileCheck %s --check-prefix=NAME

// CHECK-LABEL: {{^}}invert:
// CHECK-NOT: {{call|ld|st[bhwx]}}
// CHECK: ldw
// CHECK-NOT: {{call|ld|st[bhwx]}}
// CHECK: stw
// CHECK-NOT: {{call|ld|st[bhwx]}}
// CHECK: exit
// GENERAL: call r30, __heddle_pixel_read_uint
// NUMBERS: --variant needs 5 numbers for kernel 'invert'
// NAME: 'other', which is no kernel
kernel void invert(read_only image2d_t in, write_only image2d_t out, sampler_t sampler) {
    int2 at = (int2)(get_global_id(0), get_global_id(1));
    write_imageui(out, at, 255 - read_imageui(in, sampler, at));
}

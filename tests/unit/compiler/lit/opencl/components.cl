// Only the components of a vector that are named are loaded or stored.
// RUN: %cc %s | %plain | FileCheck %s --match-full-lines

#define KERNEL(name) kernel void name(global int *a, global float *f, int n)
#define i ((int)get_global_id(0))

// CHECK-LABEL: store_one:
// CHECK-NEXT: mov {{.*}}
// CHECK-NEXT: lui {{.*}}
// CHECK-NEXT: stw {{.*}}
// CHECK-NEXT: exit
KERNEL(store_one) {
    ((volatile global float4 *)f)->y = 1;
}

// CHECK-LABEL: load_one:
// CHECK-NEXT: mov {{.*}}
// CHECK-NEXT: mov {{.*}}
// CHECK-NEXT: ldw {{.*}}
// CHECK-NEXT: stw {{.*}}
// CHECK-NEXT: exit
KERNEL(load_one) {
    *a = ((volatile global int8 *)f)->hi.z;
}

// RUN: %cc %s | sed -n '/^swizzles:/,$p' | grep -cE '^ +ld' | FileCheck %s --check-prefix=LOADS
// RUN: %cc %s | sed -n '/^swizzles:/,$p' | grep -cE '^ +st' | FileCheck %s --check-prefix=STORES
// LOADS: 3{{$}}
// STORES: 7{{$}}
KERNEL(swizzles) {
    volatile global int4 *v = (global int4 *)a;
    v[0].wzyx = n;
    v[1].even = v[2].zw;
    v[3].x++;
}

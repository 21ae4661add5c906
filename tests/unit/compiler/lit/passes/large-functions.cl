// Where over 256 values are live, most go to the frame before instruction selection.
// RUN: %cc %s -mllvm -stop-before=heddle-isel | FileCheck %s
// RUN: %cc %s -mllvm -stop-before=heddle-isel -mllvm -heddle-enable-large-functions=false \
// RUN:   --board icebreaker | FileCheck %s --check-prefix=OFF --implicit-check-not=alloca

// CHECK: define void @pressure()
// CHECK-COUNT-200: alloca i32
// CHECK-NOT: optnone
// OFF: define void @pressure()
kernel void pressure(volatile global int *p) {
    int v[300];
#pragma unroll
    for (int i = 0; i < 300; i++)
        v[i] = *p;
#pragma unroll
    for (int i = 0; i < 300; i++)
        *p = v[i];
}

#define TIMES_8(a) a a a a a a a a

// A function of over 600 blocks gets only the passes that it needs.
// CHECK: Function Attrs: {{.*}} optnone
// CHECK-NEXT: define void @branches()
// OFF-NOT: optnone
// OFF: define void @branches()
kernel void branches(volatile global int *p) {
    TIMES_8(TIMES_8(TIMES_8(if (*p) *p = 1;)))
}

// Common expressions take the instructions that were made for them.
// RUN: %cc %s | %plain | FileCheck %s --match-full-lines

#define KERNEL(name) kernel void name(global int *a, global float *f, int n)
#define i ((int)get_global_id(0))

// CHECK-LABEL: multiply_add:
// CHECK-NEXT: lid.x {{.*}}
// CHECK-NEXT: ldx {{.*}}
// CHECK-NEXT: mad {{.*}}
// CHECK-NEXT: stx {{.*}}
// CHECK-NEXT: exit
KERNEL(multiply_add) {
    a[i] = a[i] * n + i;
}

// CHECK-LABEL: clamp_and_shift:
// CHECK-NEXT: lid.x {{.*}}
// CHECK-NEXT: ldx {{.*}}
// CHECK-NEXT: max {{.*}}
// CHECK-NEXT: min {{.*}}
// CHECK-NEXT: shl {{.*}}
// CHECK-NEXT: stx {{.*}}
// CHECK-NEXT: exit
KERNEL(clamp_and_shift) {
    a[i] = clamp(a[i], 0, n) << n;
}

// CHECK-LABEL: neighbours:
// CHECK-NEXT: lid.x {{.*}}
// CHECK-NEXT: ldx {{.*}}
// CHECK-NEXT: ldx {{.*}}
// CHECK-NEXT: add {{.*}}
// CHECK-NEXT: stx {{.*}}
// CHECK-NEXT: exit
KERNEL(neighbours) {
    a[i] = a[i - 1] + a[i + 1];
}

// CHECK-LABEL: choice:
// CHECK-NEXT: lid.x {{.*}}
// CHECK-NEXT: ldx {{.*}}
// CHECK-NEXT: sge {{.*}}
// CHECK-NEXT: sel {{.*}}
// CHECK-NEXT: stx {{.*}}
// CHECK-NEXT: exit
KERNEL(choice) {
    int x = a[i];
    if (x < n)
        x = 7;
    a[i] = x;
}

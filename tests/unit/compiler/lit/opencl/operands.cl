// Arguments, literals and the addresses of local arrays and tables need no register.
// RUN: %cc %s | %plain | FileCheck %s --match-full-lines

#define KERNEL(name) kernel void name(global int *a, global float *f, int n)
#define i ((int)get_global_id(0))

// CHECK-LABEL: float_literal:
// CHECK-NEXT: lid.x {{.*}}
// CHECK-NEXT: ldx {{.*}}
// CHECK-NEXT: fmul {{.*}}
// CHECK-NEXT: stx {{.*}}
// CHECK-NEXT: exit
KERNEL(float_literal) {
    f[i] = f[i] * 3.14f;
}

// CHECK-LABEL: argument:
// CHECK-NEXT: lid.x {{.*}}
// CHECK-NEXT: ldx {{.*}}
// CHECK-NEXT: rsub {{.*}}
// CHECK-NEXT: xor {{.*}}
// CHECK-NEXT: stx {{.*}}
// CHECK-NEXT: exit
KERNEL(argument) {
    a[i] = (n - a[i]) ^ 0x12345678;
}

// CHECK-LABEL: condition:
// CHECK-NEXT: lid.x {{.*}}
// CHECK-NEXT: bge {{.*}}
// CHECK-NEXT: ldx {{.*}}
// CHECK-NEXT: addi {{.*}}
// CHECK-NEXT: stx {{.*}}
// CHECK-NEXT: .L{{.*}}:
// CHECK-NEXT: exit
KERNEL(condition) {
    if (n > i)
        a[i] += 5000;
}

// CHECK-LABEL: local_array:
// CHECK-NEXT: lid.x {{.*}}
// CHECK-NEXT: stx {{.*}}
// CHECK-NEXT: bar
// CHECK-NEXT: xor {{.*}}
// CHECK-NEXT: ldx {{.*}}
// CHECK-NEXT: stx {{.*}}
// CHECK-NEXT: exit
KERNEL(local_array) {
    local int t[64];
    t[i] = i;
    barrier(0);
    a[i] = t[i ^ 1];
}

constant int u[] = {1, 2, 7}, t[] = {5, 9, 2};

// CHECK-LABEL: tables:
// CHECK-NEXT: lid.x {{.*}}
// CHECK-NEXT: ldx {{.*}}
// CHECK-NEXT: ldx {{.*}}
// CHECK-NEXT: stx {{.*}}
// CHECK-NEXT: exit
KERNEL(tables) {
    a[i] = t[u[i]];
}

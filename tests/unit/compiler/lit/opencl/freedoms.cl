// The driver may change only what a kernel cannot notice.
// RUN: %cc %s | FileCheck %s
// RUN: %cc %s -cl-opt-disable | FileCheck %s --check-prefix=PLAIN
// RUN: %cc %s --check | FileCheck %s --check-prefix=PLAIN
// PLAIN: .kernel "global_ids"
// PLAIN-NOT: .free

// CHECK-LABEL: .kernel "global_ids"
// CHECK-NEXT: .free order, lanes, groups{{$}}
kernel void global_ids(global int *a) {
    a[get_global_id(0) - get_global_offset(0)] = get_global_size(1);
}

// CHECK-LABEL: .kernel "draws_once"
// CHECK-NEXT: .free order, lanes, groups{{$}}
kernel void draws_once(global int *a) {
    a[atomic_inc(a)] = get_global_id(0);
}

// CHECK-LABEL: .kernel "from_cuda"
// CHECK-NEXT: .free order, lanes, groups{{$}}
kernel void from_cuda(global int *a, int n) {
    int i = get_group_id(0) * get_local_size(0) + get_local_id(0);
    if (i < n)
        a[i] = get_local_id(1) + get_local_size(1) * get_group_id(1);
}

// CHECK-LABEL: .kernel "mixed_dimensions"
// CHECK-NEXT: .free order, lanes{{$}}
kernel void mixed_dimensions(global int *a) {
    a[get_group_id(0) * get_local_size(1) + get_local_id(0)] = 1;
}

// CHECK-LABEL: .kernel "local_id"
// CHECK-NEXT: .free order, lanes{{$}}
kernel void local_id(global int *a) {
    a[get_global_id(0)] = get_local_id(1);
}

// CHECK-LABEL: .kernel "group_id"
// CHECK-NEXT: .free order, lanes{{$}}
kernel void group_id(global int *a) {
    a[get_global_id(0)] = get_group_id(2);
}

// CHECK-LABEL: .kernel "group_count"
// CHECK-NEXT: .free order, lanes{{$}}
kernel void group_count(global int *a) {
    a[get_global_id(0)] = get_num_groups(0) + 1;
}

// CHECK-LABEL: .kernel "local_memory"
// CHECK-NEXT: .free order, lanes{{$}}
kernel void local_memory(global int *a, local int *count) {
    a[get_global_id(0)] = atomic_inc(count);
}

// CHECK-LABEL: .kernel "meets"
// CHECK-NEXT: .free order{{$}}
kernel void meets(global int *a) {
    a[get_global_id(0)] = 1;
    barrier(CLK_GLOBAL_MEM_FENCE);
}

// CHECK-LABEL: .kernel "prints"
// CHECK-NEXT: .private_bytes
kernel void prints(void) {
    printf("%d\n", (int)get_global_id(0));
}

// CHECK-LABEL: .kernel "polls"
// CHECK-NEXT: .private_bytes
kernel void polls(volatile global int *flag) {
    while (!*flag) {}
}

// CHECK-LABEL: .kernel "locks"
// CHECK-NEXT: .private_bytes
kernel void locks(global int *lock) {
    while (atomic_xchg(lock, 1)) {}
}

// An access that every work-item makes bounds the local ID, and one under a condition does not.
// RUN: %cc %s | %plain | FileCheck %s

#define KERNEL(name, condition) kernel void name(global uint *out) { \
    local uint a[128]; \
    uint id = get_local_id(0); \
    if (condition) a[id + 64] = id; \
    barrier(CLK_LOCAL_MEM_FENCE); \
    out[id] = a[*out] + (id & 64); }

// CHECK-LABEL: .kernel "always"
// CHECK-NOT: andi
KERNEL(always, true)

// CHECK-LABEL: .kernel "sometimes"
// CHECK: andi {{.*}}, 64
KERNEL(sometimes, id < out[1])

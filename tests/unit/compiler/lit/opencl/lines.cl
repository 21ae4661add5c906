// Inlined code keeps its function and line.
// RUN: %cc %s | FileCheck %s

void put(global int *p) {
    // CHECK: .source_line "put", "{{.*}}lines.cl", [[@LINE+1]], 5
    atomic_inc(p);
}

kernel void k(global int *a) {
    put(a);
}

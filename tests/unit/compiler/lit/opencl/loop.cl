// However a loop continues or ends, it has one backward branch, and the kernel has one exit.
// RUN: %cc %s | %plain > %t
// RUN: awk '/:$/ { seen[$1] } ($NF ":") in seen { back++ } $1 == "exit" { exits++ } \
// RUN:   END { print back, "backward,", exits, "exit" }' %t | FileCheck %s

// CHECK: {{^}}1 backward, 1 exit
kernel void k(global int *a, local float *f, int n) {
    int i = get_global_id(0);
    while (a[i] > 0) {
        if (a[i] & 1) {
            a[i] -= n;
            f[i]++;
            continue;
        }
        if (f[i] > 9)
            break;
        a[i] >>= 1;
    }
    a[0] = i;
}

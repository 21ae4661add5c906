// The code that the tuning passes make. tests/unit/compiler/tuning.c runs the same kernels.
// RUN: %cc %s | %plain | FileCheck %s
#define KERNEL(name, type) kernel void name(global type *in, global type *out, int n)
#define X ((int)get_global_id(0))
#define Y ((int)get_global_id(1))

// Neighbours share one index, and take their bases from the bank.
// CHECK-LABEL: {{^}}stencil:
// CHECK: mad [[AT:r[0-9]+]],
// CHECK-COUNT-2: ldx {{r[0-9]+}}, [c{{[0-9]+}} + [[AT]] * 4]
// CHECK-NEXT: xor
// CHECK-NEXT: ldx {{r[0-9]+}}, [c{{[0-9]+}} + [[AT]] * 4]
// CHECK-NEXT: xor
// CHECK-NEXT: stx [c{{[0-9]+}} + [[AT]] * 4]
KERNEL(stencil, int) {
    int x = X + 100, y = Y + 1;
    out[y * n + x] = in[(y - 1) * n + x] ^ in[(y + 1) * n + x] ^ in[y * n + x - 1];
}

// Each dimension's range is one test.
// CHECK-LABEL: {{^}}bounded:
// CHECK-NOT: {{blt |bge |bgt |ble }}
// CHECK-COUNT-2: {{bltu|bgeu}}
// CHECK-NOT: {{blt |bge |bgt |ble }}
// CHECK: exit
KERNEL(bounded, int) {
    int x = X - 2, y = Y - 1;
    if (x >= 0 && x < n && y >= 0 && y <= n)
        out[y * n + x] = in[0];
}

// In one version the sum stays in a register, and the unrolled loop has one counter.
// CHECK-LABEL: .kernel "accumulate"
// CHECK: .uniform {{u[0-9]+}}, apart, 1, a0, a1
// CHECK: {{ldw.*\+ 24\][[:space:]]+mad.*[[:space:]]+ldw.*\+ 28\][[:space:]]+mad.*[[:space:]]+add .*, 8[[:space:]]+bne}}
KERNEL(accumulate, int) {
    for (int k = 0; k < n; k++)
        out[X] += in[Y * n + k] * n;
}

// CHECK-LABEL: .kernel "reload"
// CHECK: apart
KERNEL(reload, int) {
    for (int k = n; k > 0; k--)
        out[X + k] = in[33] + k;
}

// A row of bytes is read in words, if rows start at words.
// CHECK-LABEL: {{^}}byte_rows:
// CHECK-DAG: ldw {{r[0-9]+}}, [{{r[0-9]+}} + 4]
// CHECK-DAG: ldb {{r[0-9]+}}, [{{r[0-9]+}} + 7]
KERNEL(byte_rows, char) {
    int sum = 0;
    for (int k = 0; k < n; k++)
        sum = sum * 3 + in[X * n + k];
    out[X] = sum ^ sum >> 8;
}

// CHECK-LABEL: {{^}}copy_rows:
// CHECK: stw
KERNEL(copy_rows, ushort) {
    for (int k = 0; k < 2 * n; k++)
        out[X * n + k] = in[Y * n + k + 62] + 1;
}

// CHECK-LABEL: {{^}}invert:
// CHECK: stx
KERNEL(invert, uchar) {
    for (int c = 0; c < 4; c++)
        out[4 * X + c] = ~in[4 * X + c + 127];
}

// CHECK-LABEL: {{^}}wide_vectors:
// CHECK-NOT: {{ldb|stb}}
// CHECK: exit
KERNEL(wide_vectors, uchar8) {
    out[X] = in[X].s70615243 + (uchar)n;
}

// No store may reach a byte that the source leaves alone, or a word that is not aligned.
// CHECK-LABEL: {{^}}not_words:
// CHECK-NOT: {{stw|stx}}
// CHECK: exit
KERNEL(not_words, uchar) {
    for (int c = 0; c < 3; c++)
        out[4 * X + c] = n + c;
    for (int c = 0; c < 4; c++)
        out[99 + 5 * X + c] = n * c;
}

// A load in between has to see the first store.
KERNEL(read_between, uchar) {
    out[8 * X] = n;
    out[8 * X + 1] = out[8 * Y];
    out[8 * X + 2] = in[8 * X + 1];
    out[8 * X + 3] = out[8 * X] + 1;
}

// CHECK-LABEL: {{^}}extremes:
// CHECK: ldw [[SEEN:r[0-9]+]],
// CHECK-NEXT: b{{.*}}[[SEEN]]
// CHECK-NEXT: atom.max
KERNEL(extremes, int) {
    int x = in[X + 8];
    out[X + 4] = atomic_max(out, x) ^ atomic_min(out + 1, x) ^
                 atomic_max((global uint *)out + 2, x) ^ atomic_min((global uint *)out + 3, x);
}

// CHECK-LABEL: {{^}}halving:
// CHECK: shr [[STEP:r[0-9]+]], [[STEP]], 1
// CHECK: b{{.*}} [[STEP]],
KERNEL(halving, int) {
    for (uint step = (n & 63) / 2; step > 0; step /= 2)
        if (X < step)
            out[X] += out[X + step];
}

KERNEL(long_indices, int) {
    for (long k = 0; k < n; k += 2)
        out[(long)X * n + k] = in[(ulong)n * n - k - 1 + Y];
}

// One walk along the work-item's row serves four turns of the outer loop.
// CHECK-LABEL: {{^}}nearest:
// CHECK: minu {{r[0-9]+}}, {{r[0-9]+}}, 3
KERNEL(nearest, int) {
    int best = INT_MAX, label = 0;
    for (int c = 0; c < n - 2; c++) {
        int distance = in[c];
        for (int k = 0; k < n; k++)
            distance += (in[X * n + k] - in[c * n + k]) * (k + c);
        if (distance < best)
            best = distance, label = c;
    }
    out[X] = label ^ best;
}

// CHECK-LABEL: {{^}}row_times_matrix:
// CHECK: minu {{r[0-9]+}}, {{r[0-9]+}}, 3
KERNEL(row_times_matrix, int) {
    for (int j = n - 1; j >= 0; j--) {
        int sum = 0, bits = j;
        for (int k = 0; k < n; k++)
            sum += in[X * n + k] * in[k * n + j], bits ^= sum;
        out[X * n + j] = sum + bits;
    }
}

// Here each turn reads what the last one has stored.
// CHECK-LABEL: {{^}}row_in_place:
// CHECK-NOT: minu
KERNEL(row_in_place, int) {
    for (int j = 0; j < n; j++) {
        int sum = 0;
        for (int k = 0; k < n; k++)
            sum += out[X * n + k] * in[k * n + j];
        out[X * n + j] = sum;
    }
}

// The loop counts in a register, and adds once at its end.
// CHECK-LABEL: .kernel "count"
// CHECK: apart
// CHECK: {{beq ([a-z0-9]+), 0, .*[[:space:]]+(mov .*[[:space:]]+)?atom.add r[0-9]+, \[r[0-9]+\]}}
KERNEL(count, int) {
    for (int k = 0; k < n; k++) {
        if (in[k + X] > 0)
            atomic_inc(out);
        if (in[k + 32] & 1)
            atomic_sub(out, k);
        if (in[k] % 31 == Y)
            return;
    }
    out[X + 1] = n;
}

// CHECK-LABEL: {{^}}exchange:
// CHECK: ldw [[SEEN:r[0-9]+]],
// CHECK: bne {{.*}}[[SEEN]]
// CHECK: atom.cas
KERNEL(exchange, int) {
    int seen = in[X], expected;
    do {
        expected = seen;
        seen = atomic_cmpxchg(out, expected, expected * 3 + n);
    } while (seen != expected);
    out[X + 1] = seen;
}

// The new `a` waits for the old one's last use, so no copy is needed.
// CHECK-LABEL: {{^}}two_steps:
// CHECK: {{^}}.L{{.*}}:
// CHECK-NOT: mov
// CHECK: stx
KERNEL(two_steps, uint) {
    uint a = in[X], b = in[Y];
    do {
        uint next = a * a ^ n;
        b = b / 4 ^ (a & b) / 8;
        a = next;
    } while (b);
    out[X] = a;
}

// A product that only sums use is part of each.
// CHECK-LABEL: {{^}}shared_product:
// CHECK-NOT: mul
// CHECK: exit
KERNEL(shared_product, int) {
    int product = in[X] * n;
    out[X] = (product + in[Y]) ^ (product + in[Y + 1]);
}

// A kernel takes more than 32 registers only against spills, and only where the board has them.
// RUN: %cc %s | FileCheck %s --check-prefix=WIDE
// RUN: %cc %s --board icebreaker | FileCheck %s --check-prefix=NARROW
// RUN: %cc %root/tests/bench/kernels/gemm.cl -DNUMBER=float -DSIDE=16 \
// RUN:   | FileCheck %s --check-prefix=GEMM

// WIDE: # {{49|5[0-9]|6[0-4]}} registers
// WIDE: .private_bytes 0
// NARROW: # 32 registers
// NARROW: .private_bytes {{[1-9]}}
// GEMM: # {{[12]?[0-9]|3[0-2]}} registers
kernel void sums(global int *a, int n) {
    int s[48] = {0};
    for (int r = 0; r < n; r++)
#pragma unroll
        for (int j = 0; j < 48; j++)
            s[j] = s[j] * 3 + a[j + r];
#pragma unroll
    for (int j = 0; j < 48; j++)
        a[j] = s[j];
}

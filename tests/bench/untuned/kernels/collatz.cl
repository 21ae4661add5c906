/* How many steps each number takes to reach 1. */
__kernel void collatz(__global const uint *starts, __global int *steps) {
    int i = get_global_id(0);
    ulong n = starts[i];
    int count = 0;
    while (n != 1) {
        if (n % 2 == 0)
            n /= 2;
        else
            n = 3 * n + 1;
        count++;
    }
    steps[i] = count;
}

// c = a * b for row-major matrices of n columns, whose sides are multiples of TILE.
// A group computes a tile of c from strips of a and b in local memory. A work-item keeps
// BLOCK x BLOCK sums in registers, so that it loads 8 values for 16 multiply-adds.
#define BLOCK 4
#define TILE (SIDE * BLOCK)

#if PACKED
#define PRODUCT(x, y) dot_4x8packed_ss_int(x, y)
#else
#define PRODUCT(x, y) x * y
#endif

kernel __attribute__((reqd_work_group_size(SIDE, SIDE, 1))) void
gemm(global const NUMBER *a, global const NUMBER *b, global NUMBER *c, int n) {
    local NUMBER a_strip[TILE][SIDE], b_strip[SIDE][TILE];
    int x = get_local_id(0), y = get_local_id(1);
    int column = get_group_id(0) * TILE + x, row = get_group_id(1) * TILE + y;
    NUMBER sums[BLOCK][BLOCK] = {{0}};

    for (int start = 0; start < n; start += SIDE) {
#pragma unroll
        for (int i = 0; i < BLOCK; i++) {
            a_strip[y + i * SIDE][x] = a[(row + i * SIDE) * n + start + x];
            b_strip[y][x + i * SIDE] = b[(start + y) * n + column + i * SIDE];
        }
        barrier(CLK_LOCAL_MEM_FENCE);
#pragma unroll
        for (int k = 0; k < SIDE; k++)
#pragma unroll
            for (int i = 0; i < BLOCK; i++)
#pragma unroll
                for (int j = 0; j < BLOCK; j++)
                    sums[i][j] += PRODUCT(a_strip[y + i * SIDE][k], b_strip[k][x + j * SIDE]);
        barrier(CLK_LOCAL_MEM_FENCE);
    }

#pragma unroll
    for (int i = 0; i < BLOCK; i++)
#pragma unroll
        for (int j = 0; j < BLOCK; j++)
            c[(row + i * SIDE) * n + column + j * SIDE] = sums[i][j];
}

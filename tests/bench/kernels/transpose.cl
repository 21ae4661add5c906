// Through a tile in local memory, so that both sides are read and written along their rows.
kernel void transpose(global const uint *in, global uint *out, uint columns, uint rows) {
    local uint tile[SIDE][SIDE + 1];
    uint x = get_local_id(0), y = get_local_id(1);
    uint left = get_group_id(0) * SIDE, top = get_group_id(1) * SIDE;
    tile[y][x] = in[(top + y) * columns + left + x];
    barrier(CLK_LOCAL_MEM_FENCE);
    out[(left + y) * rows + top + x] = tile[x][y];
}

// Without a cache, a word costs the same wherever it lies. So each work-item of one group moves
// strips of rows, in blocks of 4 x 4 words whose addresses are constants away from 8 pointers.
kernel void transpose_uncached(global const uint *in, global uint *out, uint columns, uint rows) {
    for (uint y = get_local_id(0) * 4; y < rows; y += GROUP * 4) {
        global const uint *from[4], *end = in + (y + 1) * columns;
        global uint *to[4];
        for (uint i = 0; i < 4; i++)
            from[i] = in + (y + i) * columns, to[i] = out + i * rows + y;
        while (from[0] < end) {
            for (uint i = 0; i < 16; i++)
                to[i / 4][i % 4] = from[i % 4][i / 4];
            for (uint i = 0; i < 4; i++)
                from[i] += 4, to[i] += 4 * rows;
        }
    }
}

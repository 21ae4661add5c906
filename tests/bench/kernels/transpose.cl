// Through a tile in local memory, so that both sides are read and written along their rows.
kernel void transpose(global const uint *in, global uint *out, uint columns, uint rows) {
    local uint tile[SIDE][SIDE + 1];
    uint x = get_local_id(0), y = get_local_id(1);
    uint left = get_group_id(0) * SIDE, top = get_group_id(1) * SIDE;
    tile[y][x] = in[(top + y) * columns + left + x];
    barrier(CLK_LOCAL_MEM_FENCE);
    out[(left + y) * rows + top + x] = tile[x][y];
}

// Each is for one group of 16 x 16.
#define IDS uint x = get_local_id(0), y = get_local_id(1)

kernel void transpose(global uint *out, global const uint *in) {
    local uint tile[16][16];
    IDS;
    tile[y][x] = in[y * 16 + x];
    barrier(CLK_LOCAL_MEM_FENCE);
    out[y * 16 + x] = tile[x][y];
}

// Fills the tile as one row of 256.
kernel void flat(global uint *out, global const uint *in) {
    local uint tile[16][16];
    IDS;
    ((local uint *)tile)[y * 16 + x] = in[y * 16 + x];
    barrier(CLK_LOCAL_MEM_FENCE);
    out[y * 16 + x] = tile[x][y];
}

// Steps from one row into the next.
kernel void below(global uint *out, global const uint *in) {
    local uint tile[16][16];
    IDS;
    tile[y][x] = in[y * 16 + x];
    barrier(CLK_LOCAL_MEM_FENCE);
    local uint *here = &tile[y % 15][x];
    out[y * 16 + x] = here[16];
}

// Transposes a matrix of N x N, in groups of 16 x 16.
#define N 64

kernel void transpose(global uint *out, global const uint *in) {
    uint x = get_global_id(0), y = get_global_id(1);
    out[x * N + y] = in[y * N + x];
}

// A 5 x 5 filter over a grey picture, which is 4 pixels wider and higher than the result.
kernel void convolve(global const uchar *in, constant int *weights, global int *out, uint width) {
    uint x = get_global_id(0), y = get_global_id(1);
    int sum = 0;
    for (int dy = 0; dy < 5; dy++)
        for (int dx = 0; dx < 5; dx++)
            sum += weights[dy * 5 + dx] * in[(y + dy) * (width + 4) + x + dx];
    out[y * width + x] = sum;
}

// The same by dot products, for weights that fit a byte. A work-item makes 4 x 2 results from two
// words of each row, and the group first lays out the weights as each of the four columns meets them.
kernel void convolve_packed(global const uint *in, constant int *weights, global int4 *out, int width) {
    local uint packed[5][4][2];
    int me = get_local_id(1) * get_local_size(0) + get_local_id(0);
    if (me < 5 * 4 * 2) {
        int row = me / 8, result = me / 2 % 4, word = me % 2;
        uint bytes = 0;
        for (int byte = 0; byte < 4; byte++) {
            uint tap = 4 * word + byte - result;
            bytes |= tap < 5 ? (weights[5 * row + tap] & 0xff) << 8 * byte : 0;
        }
        packed[row][result][word] = bytes;
    }
    barrier(CLK_LOCAL_MEM_FENCE);

    int x = get_global_id(0), top = 2 * get_global_id(1), sums[2][4] = {{0}};
#pragma unroll
    for (int row = 0; row < 5; row++)
#pragma unroll
        for (int word = 0; word < 2; word++)
#pragma unroll
            for (int n = 0; n < 2 * 4; n++) {
                uint pixels = in[(top + n / 4 + row) * (width / 4 + 1) + x + word];
                sums[n / 4][n % 4] += dot_4x8packed_us_int(pixels, packed[row][n % 4][word]);
            }
    for (int y = 0; y < 2; y++)
        out[(top + y) * (width / 4) + x] = (int4)(sums[y][0], sums[y][1], sums[y][2], sums[y][3]);
}

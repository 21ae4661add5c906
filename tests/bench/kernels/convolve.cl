// A 5 x 5 filter over a grey picture, which is 4 pixels wider and higher than the result.
kernel void convolve(global const uchar *in, constant int *weights, global int *out, uint width) {
    uint x = get_global_id(0), y = get_global_id(1);
    int sum = 0;
    for (int dy = 0; dy < 5; dy++)
        for (int dx = 0; dx < 5; dx++)
            sum += weights[dy * 5 + dx] * in[(y + dy) * (width + 4) + x + dx];
    out[y * width + x] = sum;
}

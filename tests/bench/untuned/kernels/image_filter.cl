/* Convolves a picture with a square of weights. */
__kernel void image_filter(__read_only image2d_t in, __write_only image2d_t out,
                           __constant float *weights, int radius) {
    const sampler_t nearest = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP_TO_EDGE |
                              CLK_FILTER_NEAREST;
    int x = get_global_id(0), y = get_global_id(1);
    float4 sum = 0.0f;
    int n = 0;
    for (int dy = -radius; dy <= radius; dy++)
        for (int dx = -radius; dx <= radius; dx++)
            sum += weights[n++] * read_imagef(in, nearest, (int2)(x + dx, y + dy));
    write_imagef(out, (int2)(x, y), sum);
}

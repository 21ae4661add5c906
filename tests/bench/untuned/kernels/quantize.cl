/* Rounds a tensor to signed bytes. */
__kernel void quantize(__global const float *in, __global char *out, float scale, int zero_point) {
    size_t i = get_global_id(0);
    int level = (int)round(in[i] / scale) + zero_point;
    out[i] = (char)clamp(level, -128, 127);
}

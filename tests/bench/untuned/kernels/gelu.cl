/* Adds a bias to each channel and applies the GELU activation. */
__kernel void gelu(__global float *values, __global const float *bias, int channels) {
    int i = get_global_id(0);
    float x = values[i] + bias[i % channels];
    values[i] = 0.5f * x * (1.0f + tanh(0.7978845608f * (x + 0.044715f * x * x * x)));
}

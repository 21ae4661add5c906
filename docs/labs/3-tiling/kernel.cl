// out = a * b, for matrices of N x N. The check takes the range from the next two lines.
// global: 128,128
// local: 16,16
#define N 128

kernel void multiply(global float *out, global const float *a, global const float *b) {
    uint x = get_global_id(0), y = get_global_id(1);
    float sum = 0;
    for (uint k = 0; k < N; k++)
        sum += a[y * N + k] * b[k * N + x];
    out[y * N + x] = sum;
}

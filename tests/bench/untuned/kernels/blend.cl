/* Interpolates between two arrays of any length. */
__kernel void blend(__global const float *a, __global const float *b, __global float *out,
                    float weight) {
    int i = get_global_id(0);
    out[i] = mix(a[i], b[i], weight);
}

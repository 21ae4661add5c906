/* The last layer of a small network: ten neurons with a logistic activation. */
__kernel void classify(__global const float *weights, __global const float *inputs,
                       __global const float *bias, __global float *out, int count) {
    int neuron = get_global_id(0);
    float sum = bias[neuron];
    for (int i = 0; i < count; i++)
        sum += weights[neuron * count + i] * inputs[i];
    out[neuron] = 1.0f / (1.0f + exp(-sum));
}

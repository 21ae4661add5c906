/* A quantized dense layer: each row of inputs times each row of weights. */
__kernel void int8_product(__global const char *inputs, __global const char *weights,
                           __global int *out, int outputs, int depth) {
    int column = get_global_id(0), row = get_global_id(1);
    int sum = 0;
    for (int k = 0; k < depth; k++)
        sum += inputs[row * depth + k] * weights[column * depth + k];
    out[row * outputs + column] = sum;
}

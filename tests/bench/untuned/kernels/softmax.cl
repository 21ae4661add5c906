/* Turns each row of scores into probabilities. */
__kernel void softmax(__global const float *scores, __global float *out, int classes) {
    int row = get_global_id(0);
    float largest = -INFINITY;
    for (int c = 0; c < classes; c++)
        largest = fmax(largest, scores[row * classes + c]);
    float sum = 0.0f;
    for (int c = 0; c < classes; c++) {
        float e = exp(scores[row * classes + c] - largest);
        out[row * classes + c] = e;
        sum += e;
    }
    for (int c = 0; c < classes; c++)
        out[row * classes + c] /= sum;
}

/* y = A x, with a row for each work-item. */
__kernel void matrix_vector(__global const float *a, __global const float *x, __global float *y,
                            int rows, int columns) {
    int row = get_global_id(0);
    if (row < rows) {
        float sum = 0.0f;
        for (int c = 0; c < columns; c++)
            sum += a[row * columns + c] * x[c];
        y[row] = sum;
    }
}

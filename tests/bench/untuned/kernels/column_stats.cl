/* The mean and the standard deviation of each column of a table. */
__kernel void column_stats(__global const float *table, __global float *mean,
                           __global float *deviation, int rows, int columns) {
    int c = get_global_id(0);
    float sum = 0.0f;
    for (int r = 0; r < rows; r++)
        sum += table[r * columns + c];
    mean[c] = sum / rows;
    float squares = 0.0f;
    for (int r = 0; r < rows; r++) {
        float difference = table[r * columns + c] - mean[c];
        squares += difference * difference;
    }
    deviation[c] = sqrt(squares / rows);
}

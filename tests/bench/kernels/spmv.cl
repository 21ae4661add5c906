// y = A x, where each row of A has `width` entries. They are stored by column (ELLPACK).
kernel void spmv(global const float *values, global const uint *columns, global const float *x,
                 global float *y, uint rows, uint width) {
    uint row = get_global_id(0);
    float sum = 0;
    for (uint i = 0; i < width; i++)
        sum += values[i * rows + row] * x[columns[i * rows + row]];
    y[row] = sum;
}

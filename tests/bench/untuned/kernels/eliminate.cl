/* One step of Gaussian elimination. The host launches it for each pivot, on what is left. */
__kernel void eliminate(__global float *a, int n, int pivot) {
    int column = pivot + 1 + get_global_id(0), row = pivot + 1 + get_global_id(1);
    a[row * n + column] -= a[row * n + pivot] / a[pivot * n + pivot] * a[pivot * n + column];
}

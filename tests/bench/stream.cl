kernel void copy(global const float *x, global float *y) {
    size_t i = get_global_id(0);
    y[i] = x[i];
}

kernel void saxpy(global const float *x, global float *y, float a) {
    size_t i = get_global_id(0);
    y[i] = fma(a, x[i], y[i]);
}

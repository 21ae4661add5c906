kernel void empty(void) {}

kernel void copy(global const uint *x, global uint *y) {
    size_t i = get_global_id(0);
    y[i] = x[i];
}

kernel void saxpy(global const float *x, global float *y) {
    size_t i = get_global_id(0);
    y[i] += 2.7f * x[i];
}

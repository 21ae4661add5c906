kernel void scale(global int *y, global const int *x, int factor) {
    size_t i = get_global_id(0);
    y[i] = factor * x[i] + 1;
}

kernel void greet(global const int *y) {
    size_t i = get_global_id(0);
    printf("work-item %u: %d is %.1f halves\n", (uint)i, y[i], 2.0f * y[i]);
}

kernel void distance_between(global uint *out, global const uint *a, global const uint *b) {
    uint i = get_global_id(0);
    out[i] = abs_diff(a[i] * 65537, b[i] * 65537);
}

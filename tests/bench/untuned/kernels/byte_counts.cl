/* Counts how often each byte occurs. */
__kernel void byte_counts(__global const uchar *data, __global uint *counts) {
    atomic_inc(&counts[data[get_global_id(0)]]);
}
